// The page starts here: it asks what there is to see, and puts up the frame.
import "./style/theme.css";
import "./style/frame.css";
import "./style/parts.css";

import type { Session } from "hotloop/results";
import { ask, busyWith } from "./core/ask";
import { inputsFor } from "./core/view";
import { Frame } from "./frame/frame";
import { views } from "./views";

async function start(): Promise<void> {
  const session = await ask<Session>("inputs");
  const wanted = views.filter((view) => !view.optional || inputsFor(view, session).length);
  new Frame(session, wanted).start();
}

busyWith(start()).catch((error: unknown) => document.body.append(String(error)));
