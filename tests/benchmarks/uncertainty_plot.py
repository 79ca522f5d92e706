"""A scatter plot of each margin's error against the uncertainty claimed for it."""

SIDE_PX, RIM_PX, REACH_MM = 360, 50, 8


def plot(margins, path):
    """`margins` holds (true margin, error, claimed uncertainty). Points off the scale sit on its border."""

    def at(bound_mm, error_mm):
        x, y = (min(mm, REACH_MM) * SIDE_PX / REACH_MM for mm in (bound_mm, abs(error_mm)))
        return round(RIM_PX + x, 1), round(RIM_PX / 2 + SIDE_PX - y, 1)

    def text(x, y, words, turn=0):
        return f'<text transform="translate({x} {y}) rotate({turn})" text-anchor="middle">{words}</text>'

    (left, bottom), (right, top) = at(0, 0), at(REACH_MM, REACH_MM)
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        f'<path d="M{left} {bottom}H{right}V{top}z" fill="#e6f2ea"/>',
        f'<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="black"/>',
        text((left + right) / 2, bottom + 36, "claimed uncertainty, mm"),
        text(left - 28, (top + bottom) / 2, "error of the margin, mm", -90),
    ]
    for mm in range(0, REACH_MM + 1, 2):
        parts += [text(at(mm, 0)[0], bottom + 16, mm), text(left - 10, at(0, mm)[1] + 4, mm)]
    for _, error_mm, bound_mm in margins:
        (x, y), colour = at(bound_mm, error_mm), "#0072b2" if abs(error_mm) <= bound_mm else "#d55e00"
        parts.append(f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}" opacity=".7"/>')
    size = f'width="{SIDE_PX + RIM_PX + 20}" height="{SIDE_PX + RIM_PX + 20}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    path.write_text("\n".join([head, *parts, "</svg>\n"]))
