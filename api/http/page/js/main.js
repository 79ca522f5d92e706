// Starts each part of the page, then the connection that feeds them.

import { startAnnouncing } from "./announcing.js";
import { startCalling } from "./calling.js";
import { connect } from "./connection.js";
import { startContortionists } from "./contortionists.js";
import { ignoreStrayTaps } from "./controls.js";
import { startFlipping } from "./flipping.js";
import { startHistory } from "./history.js";
import { startLive } from "./live.js";
import { startNewGame } from "./new-game.js";
import { startPlayers } from "./players.js";
import { startRulings } from "./rulings.js";
import { startScreens } from "./screens.js";
import { startSettings } from "./settings.js";
import { startSpeech } from "./speech.js";
import { startUploads } from "./uploads.js";

ignoreStrayTaps();
startSpeech();
startLive();
startAnnouncing();
startCalling();
startFlipping();
startHistory();
startPlayers();
startNewGame();
startContortionists();
startRulings();
startSettings();
startUploads();
startScreens();
connect();
