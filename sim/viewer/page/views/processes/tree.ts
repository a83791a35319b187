// Puts a run's processes in the order of their tree.
import type { ShownProcess } from "hotloop/results";

export interface Node {
  process: ShownProcess;
  depth: number;
  /** Where it starts in the chart, as a share of the run. */
  left: number;
}

/** Each process comes before its descendants, and the heaviest of siblings first. */
export function inTreeOrder(processes: readonly ShownProcess[]): Node[] {
  const children = new Map(processes.map(({ process }) => [process, [] as ShownProcess[]]));
  const roots: ShownProcess[] = [];
  for (const each of processes) (children.get(each.parent ?? "") ?? roots).push(each);

  const [ordered, waiting]: [Node[], Node[]] = [[], []];
  function push(siblings: ShownProcess[], depth: number, left: number): void {
    const nodes = siblings
      .sort((a, b) => b.inclusive_instructions - a.inclusive_instructions)
      .map((process) => {
        const node = { process, depth, left };
        left += process.inclusive_share ?? 0;
        return node;
      });
    for (const node of nodes.reverse()) waiting.push(node);
  }
  push(roots, 0, 0);
  for (let node; (node = waiting.pop());) {
    ordered.push(node);
    push(children.get(node.process.process) ?? [], node.depth + 1, node.left);
  }
  return ordered;
}
