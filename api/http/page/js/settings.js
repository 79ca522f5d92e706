// Letting a latecomer in, speech, and the table's trust in the flick.

import { api, urls } from "./api.js";
import { on, publish } from "./connection.js";
import { button, onTap, openSheet, report } from "./controls.js";
import { byId, element } from "./dom.js";
import { canSpeak, setSpeaksVerdicts, speaksVerdicts } from "./speech.js";

export function startSettings() {
  onTap(byId("show-code"), showCode);

  byId("speak").checked = speaksVerdicts();
  byId("speak").disabled = !canSpeak;
  if (!canSpeak) byId("speech-note").textContent = "This browser cannot speak.";
  byId("speak").addEventListener("change", (event) => setSpeaksVerdicts(event.target.checked));

  on("trust", ({ trusting, offered }) => {
    byId("trust").checked = trusting;
    byId("trust-offer").hidden = !offered;
  });
  const setTrust = async (trusting) => publish("trust", await api.setTrust(trusting));
  onTap(byId("trust-accept"), () => setTrust(true));
  onTap(byId("trust-decline"), () => setTrust(false));
  byId("trust").addEventListener("change", ({ target }) =>
    setTrust(target.checked).catch((error) => {
      target.checked = !target.checked;
      report(error);
    }),
  );
}

async function showCode() {
  const { renewable } = await api.invitation();
  const renew = async () => {
    await api.renewToken();
    await showCode();
  };
  const confirmRenewal = () =>
    sheet.show(
      element("p", "Every other phone is shut out until it scans the new code. This one stays paired."),
      element("div.buttons", button("Cancel", showCode), button("Shut the others out", renew, { class: "danger" })),
    );
  const code = element("img.code", { src: urls.pairingCode(), alt: "The QR code that pairs a phone with this table" });
  code.addEventListener("error", () => report(new Error("The code could not be loaded.")));
  const sheet = openSheet(
    "Scan to join",
    code,
    element("p.quiet", "The other phone must be on the same Wi-Fi as the laptop."),
    renewable && button("Make a new code", confirmRenewal),
  );
}
