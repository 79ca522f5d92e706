// The shapes of what the server sends, as far as the typed files read them. /openapi.json has them whole.

/**
 * @typedef {{ x: number, y: number }} Point In fractions of a picture's width and height.
 * @typedef {"jump" | "flip"} KindName
 * @typedef {"orb" | "star"} Flipped
 * @typedef {{ number: number, name: string | null, gap_mm: number, uncertainty_mm: number }} Contact
 * @typedef {{ number: number, outline: [number, number][] }} Permanent
 *
 * @typedef {{ id: string, revision: number, game: number, created_at: string, shown_at: string | null, outcome: string,
 *   summary: string, player_id: string | null, override: { note: string | null } | null }} Stored
 * @typedef {Stored & { kind: "jump", creatures: number, counters: number, margin_mm: number | null }} Jump
 * @typedef {Stored & { kind: "flip", card: Flipped, aimed_at: number | null, touched: Contact[], too_close: Contact[],
 *   closest: Contact | null, permanents: Permanent[], height_mm: number | null, height_uncertainty_mm: number | null,
 *   turned_over: boolean | null }} Flip
 * @typedef {Jump | Flip} Call
 * @typedef {{ id: string, kind: KindName, summary: string, upload_id: string | null, created_at: string }} Question
 *
 * @typedef {{ id: string, name: string, away: boolean }} Player
 * @typedef {{ id: string, owner: string, owner_id: string | null, folds: number, counters: number, size: string }} Token
 * @typedef {{ state: string, hint: string, hint_code?: string | null, has_view?: boolean }} Table
 * @typedef {{ card: Flipped, aimed: boolean, player_id: string | null }} ComingFlip
 * @typedef {{ id: string, title: string, on: boolean, state: string, progress: number | null, problem: string | null,
 *   scans: number, not_found: number }} Deck
 * @typedef {{ name: string | null, type_line: string | null, is_covered: boolean, jpeg: string }} SeenCard
 *
 * @typedef {Error & { status?: number, code?: string }} Refusal `status` is there only if the laptop answered.
 * @typedef {ReturnType<typeof import("./controls.js").openSheet>} Sheet
 */

export {};
