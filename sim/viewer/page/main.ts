// The page starts here: it asks what there is to see, and puts up the frame.
import "./style/theme.css";
import "./style/frame.css";
import "./style/parts.css";

import { ask, busyWith } from "./core/ask";
import type { Session } from "./core/view";
import { Frame } from "./frame/frame";
import { views } from "./views";

async function start(): Promise<void> {
  new Frame(await ask<Session>("inputs"), views).start();
}

busyWith(start()).catch((error: unknown) => document.body.append(String(error)));
