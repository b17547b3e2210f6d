// The studio's page. Names reach it from files and from games, so it only ever sets them as text.
//
// | Module | Job |
// |---|---|
// | `link`, `state`, `dots` | Talks with the engine, and holds what it last said and what is selected |
// | `audition` | Plays and places sounds |
// | `speaker`, `speaker-worklet` | Plays the mix in the browser |
// | `header`, `sounds`, `problems`, `buses`, `voices`, `log` | One panel each |
// | `map`, `map-view`, `map-drawing`, `stipple` | The map: its pointer, its scale, its picture and its crowds |
// | `inspector`, `transport`, `parameters` | One sound, what is playing it, and the values that it reads |
// | `dom`, `format`, `long-list`, `slider`, `chart` | What the panels are made of |

import { startAuditions } from "./audition.js";
import { startBuses } from "./buses.js";
import { startHeader } from "./header.js";
import { startInspector } from "./inspector.js";
import { connect } from "./link.js";
import { startLog } from "./log.js";
import { startMap } from "./map.js";
import { startProblems } from "./problems.js";
import { startSounds } from "./sounds.js";
import { startSpeaker } from "./speaker.js";
import { startTransport } from "./transport.js";
import { startVoices } from "./voices.js";

startAuditions();
startHeader();
startSpeaker();
startSounds();
startProblems();
startBuses();
startMap();
startVoices();
startLog();
startInspector();
startTransport();
connect();
