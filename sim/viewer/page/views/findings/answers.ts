// What the endpoint "findings" answers. docs/commands/diagnose.md defines most of it.
import type { Severity } from "../../parts/badge";
import type { Excerpts, Place } from "../../parts/source";

export interface Finding extends Place {
  rule: string;
  severity: Severity;
  share: number | null;
  title: string;
  evidence: string;
  advice: string;
  function: string | null;
  where: string | null;
  /** Its line's text, if a database kept that. */
  source: string | null;
  link: string;
  /** The file that it is about, and its number if it is open. */
  subject: string;
  subject_input: number | null;
}

export interface Diagnosis {
  complete: boolean;
  notes: { note: string }[];
  finding_count: number;
  findings: Finding[];
  sources: Excerpts;
}

/** A finding, and where it was found. */
export interface Found extends Finding {
  input: number;
  sources: Excerpts;
}

/** In the order of `diagnose`: errors first, and then by share. There is an answer for each input. */
export function ranked(answers: Diagnosis[]): Found[] {
  const all = answers.flatMap(({ findings, sources }, input) =>
    findings.map((finding) => ({ ...finding, input, sources })),
  );
  const isError = ({ severity }: Finding): number => Number(severity === "error");
  return all.sort((a, b) => isError(b) - isError(a) || (b.share ?? -1) - (a.share ?? -1));
}
