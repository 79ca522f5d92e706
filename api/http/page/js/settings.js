// Letting a latecomer in, speech, and the table's trust in the flick.

import { api, ask, urls } from "./api.js";
import { showLinks } from "./big-screen-links.js";
import { button, onTap, openSheet, report } from "./controls.js";
import { byId, element } from "./dom.js";
import { canSpeak, setSpeaksVerdicts, speaksVerdicts } from "./speech.js";
import { state, watch } from "./store.js";

export function startSettings() {
  onTap(byId("show-code"), showCode);
  onTap(byId("show-links"), showLinks);

  byId("speak").checked = speaksVerdicts();
  byId("speak").disabled = !canSpeak;
  if (!canSpeak) byId("speech-note").textContent = "This browser cannot speak.";
  byId("speak").addEventListener("change", (event) => setSpeaksVerdicts(event.target.checked));

  watch(["trust"], () => {
    byId("trust").checked = state.trust.trusting;
    byId("trust-offer").hidden = !state.trust.offered;
  });
  onTap(byId("trust-accept"), () => api.setTrust(true));
  onTap(byId("trust-decline"), () => api.setTrust(false));
  onSwitch("trust", api.setTrust);
  watch(["table_rules"], () => (byId("old-school").checked = state.table_rules.old_school));
  onSwitch("old-school", (oldSchool) => ask("PUT", "/flips/rules", { old_school: oldSchool }));
}

function onSwitch(id, send) {
  byId(id).addEventListener("change", ({ target }) =>
    send(target.checked).catch((error) => {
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
  const confirmRenewal = async () => {
    const filming = (await api.cameras()).items.find((camera) => camera.chosen && camera.present && camera.kind === "phone");
    sheet.show(
      element("p", "Every other phone is shut out until it scans the new code, and the big screen's links end. This one stays paired."),
      filming && element("p.notice", { role: "alert" }, `${filming.name} is filming. It will stop, and nothing is called until it has scanned the new code.`),
      element("div.buttons", button("Cancel", showCode), button("Shut the others out", renew, { class: "danger" })),
    );
  };
  const code = element("img.code", { src: urls.pairingCode(), alt: "The QR code that pairs a phone with this table" });
  code.addEventListener("error", () => report(new Error("The code could not be loaded.")));
  const sheet = openSheet(
    "Scan to join",
    code,
    element("p.quiet", "The other phone must be on the same Wi-Fi as the laptop."),
    renewable && button("Make a new code", confirmRenewal),
  );
}
