import { render } from "preact";
import { App } from "./app.tsx";
import { listenToKeys } from "./keys.ts";
import { followHistory } from "./route.ts";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/controls.css";
import "./styles/dialogs.css";
import "./styles/runs.css";
import "./styles/run.css";
import "./styles/timeline.css";
import "./styles/code.css";
import "./styles/charts.css";
import "./styles/cards.css";
import "./styles/evidence.css";

followHistory();
listenToKeys();
render(<App />, document.body.appendChild(document.createElement("div")));
