// Choosing the camera, and the way to the page that films.

import { api, ask } from "./api.js";
import { button, onTap, openSheet, reportIfAnswered } from "./controls.js";
import { byId, element, icon, redraw, sleep } from "./dom.js";
import { isOnline, state, watch } from "./store.js";

const LIST_AGAIN_MS = 2000; // a webcam may be plugged in while the list is open
const NEEDS_A_CAMERA = ["no_webcam", "phone_stopped", "phone_absent", "phone_shut_out", "call_unshared"];
const KINDS = { webcam: "Webcam", phone: "Its filming page is open", call: "A shared tab", stream: "Stream", recording: "Recording" };
const ABSENT = { webcam: "Unplugged", phone: "Not filming", call: "Not shared" };

export function startCameras() {
  byId("camera-offer").append(filmButton(), ...callButtons());
  // Under Settings too, since a verdict takes the place of the row on the table's screen.
  for (const id of ["camera-row", "choose-camera"]) onTap(byId(id), showCameras);
  watch(["table"], () => {
    const { table } = state;
    byId("camera-offer").hidden = !(table.state === "no_camera" || NEEDS_A_CAMERA.includes(table.hint_code));
    byId("camera-row").hidden = !isOnline();
    byId("camera-name").textContent = `Camera: ${table.camera ?? "none"}`;
    byId("camera-in-use").textContent = table.camera ?? "None is in use.";
  });
}

const filmButton = () => button([icon("camera"), "Film with this phone"], explainFilming, { class: "wide primary" });

const callButtons = () => (matchMedia("(pointer: fine)").matches ? [button("Watch a call", openCallPage, { class: "wide" })] : []);

/** A browser shares a tab only with a secure page, which localhost is without any certificate. */
async function openCallPage() {
  const link = new URL((await api.invitation()).url);
  link.hostname = "localhost";
  open(isSecureContext ? "/call" : `${link}&then=call`);
}

async function showCameras() {
  let listed = await api.cameras();
  const list = element("div.stack");
  const choose = async (camera) => {
    await ask("PUT", "/cameras/chosen", { id: camera.id });
    sheet.close();
  };
  const draw = () => redraw(list, listed.items.map((camera) => cameraButton(camera, choose)));
  const sheet = openSheet("Choose the camera", list, filmButton(), callButtons());
  const keepListing = async () => {
    for (await sleep(LIST_AGAIN_MS); !sheet.signal.aborted; await sleep(LIST_AGAIN_MS)) {
      const before = JSON.stringify(listed);
      listed = await api.cameras();
      if (JSON.stringify(listed) !== before) draw();
    }
  };
  draw();
  keepListing().catch(reportIfAnswered);
}

function cameraButton(camera, choose) {
  const about = element("span.quiet", camera.present ? KINDS[camera.kind] : ABSENT[camera.kind]);
  const content = [element("span", element("strong", camera.name), about), camera.chosen && icon("cleared")];
  return button(content, () => choose(camera), { class: "camera-choice", "aria-pressed": String(camera.chosen) });
}

async function explainFilming() {
  const link = new URL((await ask("POST", "/cameras/link")).url);
  link.hostname = location.hostname; // the laptop may have several addresses, and this one works from here
  const step = (title, text) => element("li", element("strong", title), text);
  openSheet(
    "Film with a phone",
    element(
      "ol.filming-steps",
      step("Pass one warning. ", "The browser will say that the connection is not private, because the laptop made its own certificate. Tap Advanced or Show Details, then go on to the site."),
      step("Tap “Start filming”, ", "and allow the camera."),
      step("Prop the phone up, ", "looking down on the cards."),
    ),
    element("a.button.wide.primary", { href: link.href }, "Go on with this phone"),
    element(
      "details",
      element("summary", "Use another phone"),
      element("img.code", { src: `/api/v1/cameras/link/code?at=${Date.now()}`, alt: "The QR code that leads a phone to the page that films" }),
    ),
    element("p.quiet", `If the page never loads, let port ${link.port} through the laptop's firewall.`),
  );
}
