// Starts each part of the page, then the connection that feeds them.

import { startAnnouncing } from "./announcing.js";
import { startAwaiting } from "./awaiting.js";
import { startDecks } from "./cards/decks.js";
import { connect } from "./connection.js";
import { startContortionists } from "./contortionists.js";
import { ignoreStrayTaps, letBackCloseSheets, onTap } from "./controls.js";
import { byId } from "./dom.js";
import { enterByHand } from "./entering.js";
import { startHistory } from "./history.js";
import { startLive } from "./live.js";
import { startNewGame } from "./new-game.js";
import { startPlayers } from "./players.js";
import { startQuestions } from "./questions.js";
import { startRulings } from "./rulings.js";
import { startScreens } from "./screens.js";
import { startSettings } from "./settings.js";
import { startSpeech } from "./speech.js";
import { startUploads } from "./uploads.js";

ignoreStrayTaps();
letBackCloseSheets();
startSpeech();
startLive();
startAnnouncing();
startAwaiting();
startQuestions();
onTap(byId("enter-jump"), () => enterByHand("jump"));
startHistory();
startPlayers();
startNewGame();
startContortionists();
startDecks();
startRulings();
startSettings();
startUploads();
startScreens();
connect();
