// What the desk asks of the laptop.

import { ask } from "../api.js";
import { on } from "../connection.js";

const profiles = new Map();
on("resync", () => profiles.clear()); // a restarted laptop may know newer cards

export const findCards = async (typed) => (await ask("GET", `/cards?${new URLSearchParams({ q: typed })}`)).items;

export async function profileOf(name) {
  if (!profiles.has(name)) profiles.set(name, await ask("GET", `/cards/profile?${new URLSearchParams({ name })}`));
  return profiles.get(name);
}

export const profileOnBoard = (permanent) => profileOf(permanent.copy_of || permanent.card);

export const answerTo = (question, asked) => ask("POST", `/rulings/${question}`, asked);

export function showToTable({ question, asked, leftOut, notes }) {
  return ask("POST", "/answers", { question, asked, left_out: leftOut, notes });
}
