// Run with node --test.
import { test } from 'node:test';
import { check } from 'splitcheck';

/** @param {Buffer[]} chunks */
function* parse(chunks) {
  const decoder = new TextDecoder();
  let pending = '';
  for (const chunk of chunks) {
    const lines = (pending + decoder.decode(chunk, { stream: true })).split('\n');
    pending = lines.pop() ?? '';
    yield* lines;
  }
  pending += decoder.decode();
  if (pending) yield pending;
}

test('any chunking gives the same lines', async () => {
  await check(parse, { drive: 'chunks', budget: '1s' });
});
