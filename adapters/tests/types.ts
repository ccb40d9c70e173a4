// tsc checks that the declarations take these calls, and refuse the marked ones. It is never run.
import { Readable } from 'node:stream';
import { CheckFailed, check, serve } from 'splitcheck';

check((path, start, length) => [path.slice(start, start + length)], { budget: 1000 });
check((chunks) => Readable.from(chunks), { drive: 'chunks', grammar: 'sse', emptyChunks: true });
check(async (path, size) => [[[path.trim(), null, size]]], { drive: 'size' });
check((paths: string[]) => paths, { drive: 'count', severalFiles: true, hidden: true });
serve((_path, _start, _length, { options }) => [options.quote ?? ''], { options: ['quote'] });
check(() => []).catch(
  (error) => error instanceof CheckFailed && error.status + error.report.length,
);

// @ts-expect-error: an object is not a record.
check(() => [{ data: 'a' }], { drive: 'chunks' });
// @ts-expect-error: a parser of chunks needs its drive.
check((chunks: Buffer[]) => chunks);
// @ts-expect-error: only check has a budget.
serve(() => [], { budget: '1s' });
