// The Results view: the runs in a database.
import { fill } from "../../core/dom";
import type { View } from "../../core/view";
import { card, facts } from "../../parts/pieces";

export const resultsView: View = {
  name: "results",
  title: "Results",
  accepts: ["database"],
  empty: {
    message: "No results database is open. A sweep makes one.",
    commands: [
      "hotloop sweep TRACE --vary entries=64,128,256 --db study.db",
      "hotloop view study.db",
    ],
  },
  mount: ({ root, input }) => ({
    update: () => fill(root, card("Database", null, facts([["File", input.path]]))),
  }),
};
