/// <reference types="node" />

/** A string stands for its UTF-8. */
export type Text = string | Uint8Array;
export type Row = ReadonlyArray<Text | number | bigint | boolean | null | undefined>;
export type DataRecord = Text | Row;

/** An array, a generator or a stream, or a promise of one. */
export type Many<T> = Iterable<T> | AsyncIterable<T> | Promise<Iterable<T> | AsyncIterable<T>>;
/** With `offsets: true`, each record comes as `[offset, record]`. */
export type Records = Many<DataRecord | readonly [number, DataRecord]>;

export type Setting = string | number | boolean | null;

/** The request as the protocol has it, with its bytes decoded. */
export interface Request {
  /** The declared options that are not at their defaults. */
  options: {
    delimiter?: Buffer;
    escape?: Buffer;
    quote?: Buffer;
    separator?: Buffer;
    skip_header?: number;
    record_length?: number;
    max_line_length?: number;
    lines_per_split?: number;
    buffer_size?: number;
    encoding?: string;
    codec?: string;
  };
  /** A value for each name in `settings` and `tuning`. */
  settings: { [name: string]: Setting };
  columns?: number;
  read_sizes?: number[];
  resume_after?: number;
  dynamic_split?: { after: number; at: number };
}

export type RangeReader<R = Records> = (
  path: string,
  start: number,
  length: number,
  request: Request,
) => R;
/** `amount` is the size or the count of the splits, or null for an unsplit read. */
export type PlanningReader<Path, R> = (path: Path, amount: number | null, request: Request) => R;
export type ChunkReader<R = Records> = (chunks: Buffer[], request: Request) => R;
type Count = number | Promise<number>;

/** The fields of the protocol's first line. Each may also be spelt as it is there. */
export interface FirstLine {
  name?: string;
  options?: ReadonlyArray<keyof Request['options']>;
  codecs?: readonly string[];
  dialect?: { [part: string]: string | boolean | readonly string[] };
  /** A bundled grammar's name, or an ABNF file. */
  grammar?: string;
  filters?: boolean;
  settings?: { [name: string]: readonly Setting[] };
  tuning?: { [name: string]: readonly Setting[] };
  ordered?: boolean;
  offsets?: boolean;
  hugeFiles?: boolean;
  pastEnd?: boolean;
  shortReads?: boolean;
  resume?: boolean;
  dynamicSplit?: boolean;
  emptyChunks?: boolean;
  wholeCharacters?: boolean;
  batch?: number;
  digests?: boolean;
  /** Writes a file of these blocks of records. It may return an array of offsets to cut near. */
  write?: (path: string, blocks: Buffer[][]) => unknown;
  suffix?: string;
}

type Planned<Path> = {
  drive: 'size' | 'count';
  counted?: PlanningReader<Path, Count>;
} & (Path extends string ? { severalFiles?: false } : { severalFiles: true });

/** `drive` says how the reader is called. `counted` is called alike, for the engine's own count. */
interface TakesReader<Options, Result> {
  (
    read: RangeReader,
    options?: Options & { drive?: 'ranges'; counted?: RangeReader<Count> },
  ): Result;
  (read: ChunkReader, options: Options & { drive: 'chunks'; counted?: ChunkReader<Count> }): Result;
  (
    read: PlanningReader<string, Many<Records>>,
    options: Options & Planned<string> & { hidden?: false },
  ): Result;
  (
    read: PlanningReader<string[], Many<Records>>,
    options: Options & Planned<string[]> & { hidden?: false },
  ): Result;
  (
    read: PlanningReader<string, Records>,
    options: Options & Planned<string> & { hidden: true },
  ): Result;
  (
    read: PlanningReader<string[], Records>,
    options: Options & Planned<string[]> & { hidden: true },
  ): Result;
}

/** Thrown by a reader for a file past a documented limit. It is counted, and is no failure. */
export class Refused extends Error {}

/** Makes this program an adapter for the reader, until its input closes. */
export const serve: TakesReader<FirstLine, Promise<void>>;

/** The flags of `splitcheck check`. */
export interface Flags {
  /** Such as '1s', or milliseconds. */
  budget?: string | number;
  timeout?: string | number;
  seed?: number | 'random';
  cases?: number;
  exhaustive?: number;
  /** False goes on after a failure, and reports every distinct one. */
  first?: boolean;
  /** Options and settings to pin. */
  option?: { [name: string]: Setting | Uint8Array };
  regressions?: string | readonly string[];
  known?: string;
  out?: string;
  file?: string;
  opaque?: boolean;
  splitSize?: string | number;
  jobs?: number;
  shard?: string;
  json?: boolean;
  junit?: string;
  html?: string;
}

/** The verdict was not a pass. The message is the report. */
export class CheckFailed extends Error {
  readonly report: string;
  /** The command's exit status. */
  readonly status: number;
}

/**
 * Searches for a file and a split, or a chunking, that the reader gets wrong. It resolves to the
 * report of a pass. Any other verdict rejects with CheckFailed, and bad usage with a TypeError.
 */
export const check: TakesReader<FirstLine & Flags, Promise<string>>;

export {};
