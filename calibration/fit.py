"""Fits the table's plane to the cards that lie on it: each must come out a rectangle of a card's size."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from calibration.plane import LEAST_SQUEEZE, Floats, Plane, Term, unproject

CARD_MM = np.array([63.0, 88.0])

# What is believed before any card is seen: a 65° lens with little distortion, perhaps cropped.
PRIOR = np.array([0, 0, 0.45, 6.0, 0.01, 0, 0, 3.2, 0])
PRIOR_SIGMAS = np.array([1.0, 1.0, 0.3, 5.0, 0.03, 0.07, 0.07, 0.45, 1e-4])
# A file may have lost the tag that says that its pixels are not square.
STRETCHES, STRETCH_SIGMA = (0.5, 0.75, 1.33, 2.0), 0.5
SQUEEZE_COST = 15.0  # by which that must explain the cards better
SETTLING_CARDS = 10  # an earlier fit that suits so many has tried that already
USUAL_CARD_COST = 3.0

SIZE_SPREAD_MM = 0.25  # between cards of one kind
OUTLIER_SIGMAS = 2.5  # past this, a measurement's pull fades
SLEEVE_SCALE_SIGMA = 0.023  # half of what mistaking sleeved for bare does to the scale
FIT_TOLERANCE_MM = 5.0
START_TILTS_DEG = (15, 30, 45, 57, 68)
STARTS_TRIED = 4
STEP = 1e-5
STEP_SHARES = np.array([0, 0.05, 0.3, 1, 1.8])[:, None]


@dataclass(frozen=True, eq=False)
class Rectangles:
    """Cards as the fit needs them."""

    corners_px: Floats  # (n, 4, 2), in order round each card
    sigmas_mm: Floats  # (n,), of a side's position
    sleeved: Floats  # (n,), the likelihood from the card's looks


def fit_plane(size_px: tuple[int, int], cards: Rectangles, start: Plane | None = None) -> Plane:
    """Needs one card at least. A `start` that still fits most of the cards saves the search."""
    problem = _Problem(size_px, cards, cards.sleeved > 0.5)
    may_be_squeezed = len(cards.sleeved) > 1
    if start is not None and start.size_px == size_px and fits(start, cards.corners_px).mean() > 0.6:
        problem, terms = _sort_sleeves(replace(problem, squeezed=start.is_squeezed), start.terms)
        may_be_squeezed &= len(cards.sleeved) < SETTLING_CARDS
    else:
        problem, terms = _sort_sleeves(problem, problem.searched())
    usual_cost = USUAL_CARD_COST * len(cards.sleeved) + SQUEEZE_COST
    if may_be_squeezed and not problem.squeezed and problem.cost(terms) > usual_cost:
        squeezed = replace(problem, squeezed=True)
        squeezed, stretched = _sort_sleeves(squeezed, squeezed.searched())
        if abs(stretched[Term.LOG_STRETCH]) > LEAST_SQUEEZE and squeezed.cost(stretched) < problem.cost(
            terms
        ):
            problem, terms = squeezed, stretched
    return Plane(size_px, terms, problem.covariance(terms), _sleeve_doubt(problem))


def fits(plane: Plane, corners_px: Floats, slack: float = 1) -> Floats:
    """For (n, 4, 2) corners: whether each is a whole card lying flat on the plane."""
    sizes_mm, flaws_mm = shapes(plane.to_mm(corners_px))
    wrong_mm = np.concatenate([sizes_mm - CARD_MM - 1.5, flaws_mm], axis=-1)
    return np.asarray(np.abs(wrong_mm).max(axis=-1) < slack * FIT_TOLERANCE_MM)


def shapes(corners_mm: Floats) -> tuple[Floats, Floats]:
    """(..., 4, 2) corners to (short, long) sizes, and (taper, taper, skew) flaws."""
    sides = corners_mm[..., [1, 2, 3, 0], :] - corners_mm
    lengths = np.sqrt((sides**2).sum(axis=-1))
    sizes = (lengths[..., :2] + lengths[..., 2:]) / 2
    axes = (sides[..., :2, :] - sides[..., 2:, :]) / 2
    skew = (axes[..., 0, :] * axes[..., 1, :]).sum(axis=-1) / (sizes.mean(axis=-1) + 1e-9)
    flaws = np.concatenate([lengths[..., :2] - lengths[..., 2:], skew[..., None]], axis=-1)
    return np.sort(sizes, axis=-1), flaws


@dataclass(frozen=True, eq=False)
class _Problem:
    size_px: tuple[int, int]
    cards: Rectangles
    in_sleeve: NDArray[np.bool_]  # (n,), or (tries, n) to solve several sortings at once
    squeezed: bool = False

    def residuals(self, terms: Floats) -> Floats:
        """(..., planes, terms) to (..., planes, residuals), in sigmas. The prior's come last."""
        corners_px = self.cards.corners_px
        corners_mm = unproject(terms.reshape(-1, len(Term)), self.size_px, corners_px)
        sizes_mm, flaws_mm = shapes(corners_mm.reshape(*terms.shape[:-1], *corners_px.shape))
        extras_mm = terms[..., Term.SLEEVE_EXTRA_MM, None] * self.in_sleeve[..., None, :]
        sigmas_mm = self.cards.sigmas_mm[:, None]
        sizes = (sizes_mm - CARD_MM - extras_mm[..., None]) / np.hypot(np.sqrt(2) * sigmas_mm, SIZE_SPREAD_MM)
        flaws = flaws_mm / np.hypot(1.5 * sigmas_mm, 0.1)
        measured = np.concatenate([sizes, flaws], axis=-1).reshape(*terms.shape[:-1], -1)
        sigmas = np.append(PRIOR_SIGMAS[:-1], STRETCH_SIGMA) if self.squeezed else PRIOR_SIGMAS
        return np.concatenate([measured, (terms - PRIOR) / sigmas], axis=-1)

    def costs(self, terms: Floats) -> Floats:
        squares = self.residuals(terms) ** 2
        robust = OUTLIER_SIGMAS**2 * np.log1p(squares[..., : -len(Term)] / OUTLIER_SIGMAS**2)
        return np.asarray(robust.sum(axis=-1) + squares[..., -len(Term) :].sum(axis=-1))

    def cost(self, terms: Floats) -> float:
        return float(self.costs(terms[None])[0] + SQUEEZE_COST * self.squeezed)

    def searched(self) -> Floats:
        """Loose at first, so that a rough start is not trapped by calling good cards outliers."""
        loose = replace(self, cards=replace(self.cards, sigmas_mm=self.cards.sigmas_mm + 1))
        solved, costs = loose.solve(loose.starts())
        return np.asarray(solved[costs.argmin()])

    def starts(self) -> Floats:
        tilts = np.outer(np.radians(START_TILTS_DEG), np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
        stretches = np.log(STRETCHES) if self.squeezed else [0.0]
        terms = np.tile(PRIOR, (len(tilts) * len(stretches), 1))
        terms[:, Term.LOG_STRETCH], tilts = np.repeat(stretches, len(tilts)), np.tile(tilts, len(stretches))
        terms[:, Term.TILT_X], terms[:, Term.TILT_Y] = tilts.real, tilts.imag
        sizes_mm, _ = shapes(unproject(terms, self.size_px, self.cards.corners_px))
        terms[:, Term.LOG_SPAN_MM] -= np.median(np.log((sizes_mm + 1e-6) / CARD_MM).mean(axis=-1), axis=1)
        return np.asarray(terms[np.argsort(self.costs(terms))[:STARTS_TRIED]])

    def solve(self, terms: Floats) -> tuple[Floats, Floats]:
        """From (tries, terms), to each one's best terms and their cost.

        Gauss-Newton with reweighting, taking the best of a few step lengths. SciPy is too large a dependency
        to take on for this one loop.
        """
        for _ in range(15):
            slopes, residuals = self._weighted(terms)
            step = np.linalg.solve(slopes @ slopes.mT, -slopes @ residuals[..., None]).mT
            tried = terms[:, None] + STEP_SHARES * step / np.abs(step).max(axis=-1, keepdims=True, initial=1)
            costs = self.costs(tried)
            terms, least = tried[np.arange(len(tried)), costs.argmin(axis=1)], costs.min(axis=1)
            if (costs[:, 0] - least).max() < 0.01:
                break
        return terms, least

    def covariance(self, terms: Floats) -> Floats:
        slopes, residuals = self._weighted(terms)
        misfit = max(1.0, float(residuals @ residuals) / (len(residuals) - len(Term)))
        return np.asarray(np.linalg.inv(slopes @ slopes.T) * misfit)

    def _weighted(self, terms: Floats) -> tuple[Floats, Floats]:
        """(..., terms, residuals) slopes, and (..., residuals)."""
        nudged = self.residuals(terms[..., None, :] + STEP * np.eye(len(Term) + 1, len(Term), -1))
        residuals = nudged[..., :1, :]
        weights = 1 / np.sqrt(1 + (residuals / OUTLIER_SIGMAS) ** 2)
        weights[..., -len(Term) :] = 1
        return (nudged[..., 1:, :] - residuals) / STEP * weights, (residuals * weights)[..., 0, :]


def _sort_sleeves(problem: _Problem, terms: Floats) -> tuple[_Problem, Floats]:
    """Settle which cards are sleeved, by their looks and their sizes together."""
    sleeved = np.clip(problem.cards.sleeved, 0.02, 0.98)
    looks_cost = 2 * np.log((1 - sleeved) / sleeved)
    sizes_mm = shapes(unproject(terms[None], problem.size_px, problem.cards.corners_px)[0])[0].mean(axis=1)
    largest_first = np.argsort(np.argsort(-sizes_mm))
    guesses = [problem.in_sleeve, sizes_mm > np.median(sizes_mm) + 1.5, sizes_mm > np.median(sizes_mm) - 1.5]
    guesses += [largest_first < 0, largest_first >= 0]
    sortings = np.unique(guesses, axis=0)
    solved, costs = replace(problem, in_sleeve=sortings).solve(np.tile(terms, (len(sortings), 1)))
    best = np.argmin(costs + sortings @ looks_cost)
    return replace(problem, in_sleeve=sortings[best]), solved[best]


def _sleeve_doubt(problem: _Problem) -> float:
    """Cards of both sizes settle the scale. If all are alike, only their looks do."""
    if problem.in_sleeve.any() and not problem.in_sleeve.all():
        return 0.0
    mistaken = float(np.abs(problem.cards.sleeved - problem.in_sleeve).mean())
    return SLEEVE_SCALE_SIGMA * min(1.0, float(np.sqrt(mistaken / 0.2)))
