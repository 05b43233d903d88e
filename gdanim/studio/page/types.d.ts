// What the server sends. Each shape is made by the Python module that its comment names.

/** state.py: for each name, the values that would be typed after its flag. */
export type State = Record<string, string[]>;

/** controls.py */
export interface Control {
  name: string;
  label: string;
  help: string;
  example: string;
  kind: "slider" | "chips" | "switch" | "menu" | "lines" | "text";
  choices: [value: string, label: string][];
  section: string;
  is_common: boolean;
  clears: string[];
}

/** controls.py: what a control stands at. */
export interface Reading {
  value: string;
  varies: boolean;
  stops?: string[];
  place?: number;
  limit?: { share: number; label: string };
  choices?: string[];
}

/** columns.py */
export interface Column {
  key: string;
  name: string;
  r: number | null;
  holds: string;
  is_y: boolean;
  x_place: number | null;
}

/** plots.py */
export interface Axis {
  low: number;
  high: number;
  decimals: number;
}
export interface Plot {
  index: number;
  use: "start" | "points";
  box: { left: number; top: number; width: number; height: number };
  x: Axis;
  y: Axis;
}
export type Row = [number: number, across: number, up: number, y: number];
export interface Points {
  rows: Row[];
  classes: string[];
  moves_up: boolean;
}

/** preview.py */
export interface Question {
  option: string;
  question: string;
  detail: string;
  answers: [label: string, values: string[]][];
}
export interface Frame {
  index: number;
  step: number;
  at: string;
  label: string;
  plots: Plot[];
}
export interface View {
  title: string;
  alt: string;
  about: string | null;
  times: number[];
  steps: number[];
  /** The frame on which each is held. */
  beats: number[];
  seconds: number;
  controls: Record<string, Reading>;
  points: Points | null;
  pin: string | null;
  /** As the picture names them. */
  run_names: string[];
  notes: string[];
  questions: Question[];
  code: Record<string, string>;
  output: string;
  table: string | null;
  columns: Column[];
}

/** worker.py */
export interface Catalogue {
  controls: Control[];
  sources: Record<"lesson" | "data" | "landscape", Record<string, string>>;
  usual_data: string;
  max_upload: number;
  too_large: string;
}

export interface Refusal {
  id: number;
  message: string;
  control?: string | null;
  question?: Question | null;
  columns?: Column[] | null;
}

/** By their `kind`. */
export interface Messages {
  catalogue: Catalogue;
  training: { id: number; share: number };
  shown: { id: number; view: View; frame: Frame };
  refused: Refusal;
  frame: { id: number | null; frame?: Frame };
  start: { init: string | null };
  exporting: { id: number; share: number };
  exported: { id: number; key: string; name: string; notes: string[] };
  unexported: { id: number; message: string };
}

/** Where in the new clip a change leads. By default it keeps its share of the way through. */
export type Place = { share: number } | { step: number };

export interface How {
  /** The control beside which an error belongs. */
  control?: string;
  /** Whether it is one of a run of changes, such as a drag, that are undone together. */
  merges?: boolean;
  place?: Place;
}
