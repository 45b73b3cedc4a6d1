import assert from "node:assert/strict";
import { test } from "node:test";
import { Frames } from "../../pcalab/widgets/frontend/decode.js";

/**
 * Return a function from slider indices to the decoded value of `root`.
 * @param {number[]} shape
 * @param {object} root
 * @param {number[]} [values] The float buffer.
 * @param {string[]} [stringTables]
 * @returns {(...indices: number[]) => any}
 */
function createDecoder(shape, root, values = [], stringTables = []) {
  const floats = Buffer.from(new Float32Array(values).buffer).toString("base64");
  const frames = new Frames(JSON.stringify({ shape, root, floats }), stringTables);
  return (...indices) => frames.getScene(indices);
}

test("frames are in row-major order", () => {
  const decode = createDecoder([2, 3], { perFrame: ["a", "b", "c", "d", "e", "f"] });
  assert.deepEqual([decode(0, 2), decode(1, 0), decode(1, 2)], ["c", "d", "f"]);
});

test("a widget without sliders has one frame, and falsy constants are kept", () => {
  const children = [{ constant: 0 }, { constant: null }, { constant: "" }];
  assert.deepEqual(createDecoder([], { children })(), [0, null, ""]);
});

test("a constant is the same object in every frame", () => {
  const decode = createDecoder([2], { children: [{ constant: { $floats: [1, 2] } }] }, [9, 1, NaN]);
  assert.equal(decode(0)[0], decode(1)[0]);
  assert.deepEqual([...decode(0)[0]], [1, NaN]);
});

test("a stacked array is sliced by frame, and keeps its vertex count", () => {
  const stacked = { $floats: [1, 4], vertexCount: 3 };
  const array = createDecoder([2], { stacked }, [9, 1, 2, 3, 4, 9])(1);
  assert.deepEqual([[...array], array.vertexCount], [[3, 4], 3]);
});

test("string tables are resolved by index", () => {
  const decode = createDecoder([], { constant: { $strings: 1 } }, [], ["[]", '["<b>", "é"]']);
  assert.deepEqual(decode(), ["<b>", "é"]);
});

test("projected coordinates are multiplied by the frame's matrix", () => {
  const children = {
    kind: { constant: "ProjectedCoordinates" },
    coordinates: { constant: { $floats: [0, 6] } },
    matrix: { stacked: { $floats: [6, 12] } },
  };
  const values = [1, 2, 3, 4, 5, 6, ...[1, 0, 0, 1, 0, 0], ...[0, 1, 2, 0, 1, -1]];
  const decode = createDecoder([2], { children }, values);
  assert.deepEqual([...decode(0)], [1, 2, 4, 5]);
  assert.deepEqual([...decode(1)], [7, -2, 16, -2]);
});
