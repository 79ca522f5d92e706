// The shapes of what the server sends, as far as the typed files read them. /openapi.json has them whole.

/**
 * @typedef {{ x: number, y: number }} Point In fractions of a picture's width and height.
 * @typedef {"jump" | "flip"} KindName
 * @typedef {"orb" | "star" | "trapeze" | "paratroopers" | "dart" | "mantis"} Flipped
 * @typedef {{ number: number, name: string | null, gap_mm: number, uncertainty_mm: number, met: string | null }} Contact
 * @typedef {{ number: number, outline: [number, number][] }} Permanent
 *
 * @typedef {{ id: string, revision: number, game: number, created_at: string, shown_at: string | null, outcome: string,
 *   summary: string, player_id: string | null, override: { note: string | null } | null }} Stored
 * @typedef {Stored & { kind: "jump", creatures: number, counters: number, margin_mm: number | null }} Jump
 * @typedef {Stored & { kind: "flip", card: Flipped, aimed_at: number | number[] | null, touched: Contact[], too_close: Contact[],
 *   closest: Contact | null, permanents: Permanent[], height_mm: number | null, height_uncertainty_mm: number | null,
 *   turned_over: boolean | null, face_up: boolean | null, reason: string, series: string | null }} Flip
 * @typedef {Jump | Flip} Call
 * @typedef {{ id: string, kind: KindName, summary: string, upload_id: string | null, created_at: string }} Question
 *
 * @typedef {{ id: string, name: string, away: boolean }} Player
 * @typedef {{ id: string, owner: string, owner_id: string | null, folds: number, counters: number, size: string }} Token
 * @typedef {{ state: string, hint: string, hint_code?: string | null, has_view?: boolean }} Table
 * @typedef {{ card: Flipped, aimed: boolean, player_id: string | null }} ComingFlip
 * @typedef {{ player: string | null, player_id: string | null, settled: number, hits: number, streak: number, best_streak: number,
 *   flips: { id: string, outcome: string, at_mm: number[] | null }[] }} Side
 * @typedef {{ kind: "flip_off" | "practice", sides: Side[], up: number, winner: number | null, last_flip_id: string | null,
 *   target_mm: number[][] }} Series
 * @typedef {{ id: string, title: string, on: boolean, state: string, progress: number | null, problem: string | null,
 *   scans: number, not_found: number }} Deck
 * @typedef {{ name: string | null, type_line: string | null, is_covered: boolean, jpeg: string }} SeenCard
 *
 * @typedef {Error & { status?: number, code?: string }} Refusal `status` is there only if the laptop answered.
 * @typedef {ReturnType<typeof import("./controls.js").openSheet>} Sheet
 */

export {};
