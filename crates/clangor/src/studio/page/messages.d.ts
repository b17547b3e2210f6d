// What passes between the page and the engine: see `request.rs` and `reports` in the folder above.

/** An index and a generation. */
export type Id = [number, number];
/** In the engine's space: +X right, +Y up and -Z forward. */
export type Position = [number, number, number];
export type Point = [number, number];
export type Subject = { emitter: Id } | { play: Id };
/** A number or a word, as it is set. */
export type Setting = number | string;
/** The same as it is read back, with a word as its hash. */
export type Value = number | { word: number } | { vector: Position };
export type Severity = "error" | "warning";

export type Action =
  | { play: { sound: string; emitter: Id | null; values: [string, Setting][] } }
  | { place: Position }
  | { remove: Id }
  | "clear"
  | { hold: { emitter: Id; position: Position; hasDoppler: boolean } }
  | "release"
  | { turn: { emitter: Id; forward: Position } }
  | { stop: Subject }
  | { pause: [Subject, boolean] }
  | { seek: [Subject, number] }
  | { gain: [Subject, number] }
  | { pitch: [Subject, number] }
  | { set: [Subject | null, string, Setting | null] }
  | { fader: [string, number] }
  | { mute: [string, boolean] }
  | { solo: [string, boolean] }
  | "meterBuses"
  | { profile: string };

export interface View {
  first: number;
  count: number;
  filter: string;
  subject: Subject | null;
}

export type Request = { next: View } | { sheet: string } | { act: Action };

/** A frame that has a picture comes just after a binary message, which holds its dots. */
export type Message =
  | { project: Project }
  | { frame: Frame }
  | { sheet: { key: string; sheet: Sheet | null } }
  | { made: Subject }
  | { notMade: string }
  | { failed: string };

export interface Project {
  /** Null for a game. */
  title: string | null;
  rate: number;
  profile: string;
  profiles: string[];
  voiceLimit: number;
  sounds: Sound[];
  buses: { name: string; parent: number | null; ducks: number | null }[];
  spaces: string[];
  problems: Problem[];
}

export interface Sound {
  kind: string;
  name: string;
  bus: number;
  isEndless: boolean;
  isTemplate: boolean;
  severity: Severity | null;
}

export interface Problem {
  severity: Severity;
  message: string;
  file: string;
  line: number | null;
  report: string;
}

export interface Sheet {
  file: string | null;
  line: number | null;
  properties: [string, string[]][];
  problems: Problem[];
  parameters: Parameter[];
  curves: { name: string; reach: number | null; points: Point[] }[];
}

export interface Parameter {
  name: string;
  hash: number;
  isGlobal: boolean;
  builtIn: "time" | "distance" | null;
  range: Point | null;
  choices: { setting: Setting; value: Value }[];
  graphs: { owner: string; output: string; points: Point[] }[];
}

export interface Frame {
  picture: Picture | null;
  log: Line[];
  /** Events that came too fast to be kept. */
  missed: number;
  placed: Id[];
  outlet: "device" | "game" | "nowhere";
  device: string | null;
  underruns: number;
  metersBuses: boolean;
}

export interface Line {
  time: number;
  kind: string;
  sound?: string;
  reason?: string | null;
  sample?: string | null;
  rival?: string | null;
  detail?: string;
}

/** Sounds, buses and spaces are indices into the last project. */
export interface Picture {
  time: number;
  load: { frames: number; blocks: number; seconds: number; longest: number };
  audible: number;
  virtual: number;
  emitters: number;
  listeners: Listener[];
  /** Each is what lies within `radius` of a box, whose corners are given as X and Z. */
  shapes: { space: number; corners: Point[]; radius: number }[];
  buses: Bus[];
  voices: { count: number; first: number; rows: Voice[] };
  /** By the hashes of their names. */
  globals: Record<number, Value>;
  subject: Closeup | null;
}

export interface Listener {
  id: Id;
  position: Position;
  forward: Position;
  space: number;
}

export interface Bus {
  fader: number;
  ducked: number;
  gain: number;
  isMuted: boolean;
  isSolo: boolean;
  isSilenced: boolean;
  isPaused: boolean;
  peak: number;
  rms: number;
  voices: number;
}

export interface Voice {
  rank: number;
  play: Id;
  emitter: Id | null;
  sound: number | null;
  rootSound: number | null;
  sample: string | null;
  status: "audible" | "virtual" | "paused" | "waiting";
  reason: string | null;
  importance: number | null;
  level: number | null;
  distance: number | null;
  playhead: number | null;
  length: number | null;
}

export interface Closeup {
  subject: Subject;
  position: Position | null;
  /** The play of its most important voice. */
  play: { id: Id; sound: number | null; gain: number; pitch: number; isPaused: boolean; age: number } | null;
  voices: Voice[];
  rings: { near: number; reach: number | null }[];
  values: Record<number, Value>;
}
