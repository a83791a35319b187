// Indexes a file's lines by the names in them, and prints the twenty commonest names as JSON.
import { readFileSync } from "node:fs";

const places = new Map();
readFileSync(process.argv[2], "latin1")
  .split("\n")
  .forEach((line, number) => {
    for (const [name] of line.matchAll(/[A-Za-z_]\w*/g)) {
      if (!places.has(name)) places.set(name, []);
      places.get(name).push(number);
    }
  });
const ranked = [...places].sort((a, b) => b[1].length - a[1].length);
console.log(JSON.stringify(ranked.slice(0, 20)));
