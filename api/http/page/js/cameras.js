// Choosing the camera, and the way to the page that films.

import { ask } from "./api.js";
import { on, publish } from "./connection.js";
import { button, openSheet, reportIfAnswered } from "./controls.js";
import { byId, element, icon, redraw, sleep } from "./dom.js";

const LIST_AGAIN_MS = 2000; // a webcam may be plugged in while the list is open
const NEEDS_A_CAMERA = ["no_webcam", "phone_stopped"];
const KINDS = { webcam: "Webcam", phone: "Its filming page is open", stream: "Stream", recording: "Recording" };
const ABSENT = { webcam: "Unplugged", phone: "Not filming" };

export function startCameras() {
  const name = element("span.camera-name");
  const change = button([name, element("span.change", "Change")], showCameras, { class: "wide camera-row" });
  const offer = element(
    "div.stack.camera-offer",
    element("h2", "Let a phone be the camera"),
    element("p.quiet", "Prop it up beside the table, and it calls each jump for everyone."),
    filmButton(),
  );
  const inSettings = element("p.quiet");
  const draw = (table) => {
    offer.hidden = !(table?.state === "no_camera" || NEEDS_A_CAMERA.includes(table?.hint_code));
    change.hidden = !table;
    name.textContent = `Camera: ${table?.camera ?? "none"}`;
    inSettings.textContent = table?.camera ?? "None is in use.";
  };
  on("table", draw);
  on("offline", () => draw(null));
  draw(null);
  byId("cameras").append(offer, change);
  // Under Settings too, since a verdict takes the place of these on the table's screen.
  byId("big-screen").before(
    element("div.card", element("h2", "Camera"), inSettings, button("Choose the camera", showCameras, { class: "wide" })),
  );
}

const filmButton = () => button([icon("camera"), "Film with this phone"], explainFilming, { class: "wide primary" });

async function showCameras() {
  let listed = await ask("GET", "/cameras");
  const list = element("div.stack");
  const choose = async (camera) => {
    publish("table", await ask("PUT", "/cameras/chosen", { id: camera.id }));
    sheet.close();
  };
  const draw = () => redraw(list, listed.items.map((camera) => cameraButton(camera, choose)));
  const sheet = openSheet("Choose the camera", list, filmButton());
  const keepListing = async () => {
    for (await sleep(LIST_AGAIN_MS); !sheet.signal.aborted; await sleep(LIST_AGAIN_MS)) {
      const before = JSON.stringify(listed);
      listed = await ask("GET", "/cameras");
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
