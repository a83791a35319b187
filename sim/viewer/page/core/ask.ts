// Gets an endpoint's answer: from the server, or from those that a report holds.
import type { ReportNote } from "hotloop/results";

/** Empty, null and undefined values are left out. */
export type Parameters = Record<string, string | number | null | undefined>;

interface Report {
  notes: ReportNote[];
  answers: [endpoint: string, parameters: Parameters, packed: string][];
}

const report = JSON.parse(
  document.getElementById("report")?.textContent ?? "null",
) as Report | null;

export const isReport = report !== null;

/** Where a report's detail was bounded. */
export const reportNotes: readonly ReportNote[] = report?.notes ?? [];

/** What `ask` throws when a report lacks the answer. Uncaught, the frame explains it. */
export class NotInReport extends Error {
  constructor() {
    super("This report does not hold that much detail.");
  }
}

function keyOf(endpoint: string, parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters))
    if (value != null && value !== "") query.set(name, String(value));
  query.sort();
  return `${endpoint}?${query.toString()}`;
}

const packed = new Map(
  report?.answers.map(([endpoint, asked, data]) => [keyOf(endpoint, asked), data]),
);

/** Whether `ask` could answer this: always, unless the page is a report. */
export function canAsk(endpoint: string, parameters: Parameters = {}): boolean {
  return !report || packed.has(keyOf(endpoint, parameters));
}

/** The parameters of every answer that a report holds on an endpoint, as strings. */
export function embedded(endpoint: string): Parameters[] {
  return (report?.answers ?? []).filter(([name]) => name === endpoint).map(([, asked]) => asked);
}

function lackOf(endpoint: string, { input }: Parameters): Error {
  const note = reportNotes.find((each) => each.failed === endpoint && each.input === Number(input));
  return note ? new Error(note.text) : new NotInReport();
}

async function unpack(endpoint: string, parameters: Parameters): Promise<unknown> {
  const data = packed.get(keyOf(endpoint, parameters));
  if (data === undefined) throw lackOf(endpoint, parameters);
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

async function request(key: string): Promise<unknown> {
  const response = await fetch(`api/${key}`).catch(() => {
    throw new Error("The viewer does not answer. Is 'hotloop view' still running?");
  });
  const body: unknown = await response.json();
  if (!response.ok) throw new Error((body as { error: string }).error);
  return body;
}

let pending = 0;

/** While any work is pending the page shows it, and tests wait for it. */
export async function busyWith<T>(work: Promise<T>): Promise<T> {
  document.body.ariaBusy = String(++pending > 0);
  try {
    return await work;
  } finally {
    document.body.ariaBusy = String(--pending > 0);
  }
}

const REMEMBERED = 64;
const recent = new Map<string, Promise<unknown>>();

/** Recent answers are remembered and shared, so do not change one. */
export function ask<Answer>(endpoint: string, parameters: Parameters = {}): Promise<Answer> {
  const key = keyOf(endpoint, parameters);
  const answer = recent.get(key) ?? busyWith(report ? unpack(endpoint, parameters) : request(key));
  recent.delete(key);
  recent.set(key, answer);
  answer.catch(() => recent.delete(key));
  const [oldest] = recent.keys();
  if (recent.size > REMEMBERED && oldest) recent.delete(oldest);
  return answer as Promise<Answer>;
}
