// Lists and objects that stay current. A watch that ends is resumed. One that fails, as when the
// daemon restarts or its history has been compacted, is followed by a fresh read.

import { ApiError, hasCode, json, linesOf, send } from "./http.js";
import { pathOf, pathTo } from "./kinds.js";
import { pause } from "./repeat.js";

const TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io,application/json";
const WATCH_SECONDS = 120;
const RETRY_MILLISECONDS = 2000;
/** A small first page is on the screen while the rest is read. */
const PAGE_SIZES = { first: 250, later: 5000 };

/** @typedef {{signal: AbortSignal, failed: (error: unknown) => void}} Follower */
/**
 * @typedef {{type: string, object: Listing & KubeObject & {code: number, message: string}}} Change
 */

/**
 * The changes since a version, until the signal.
 * @param {string} path
 * @param {import("./http.js").Call & {signal: AbortSignal}} call
 * @param {string} [since]
 */
async function* watch(path, call, since) {
  for (let resourceVersion = since; ; await pause(250, call.signal)) {
    // A connection that has died in silence would otherwise be waited on for ever.
    const signal = AbortSignal.any([call.signal, AbortSignal.timeout((WATCH_SECONDS + 15) * 1000)]);
    const query = { ...call.query, watch: true, resourceVersion, timeoutSeconds: WATCH_SECONDS };
    for await (const lines of linesOf(await send(path, { ...call, query, signal }))) {
      /** @type {Change[]} */
      const changes = lines.filter(Boolean).map((line) => JSON.parse(line));
      for (const { type, object } of changes) {
        if (type === "ERROR") throw new ApiError(object.code, object.message);
        resourceVersion = object.metadata.resourceVersion ?? resourceVersion;
      }
      yield changes;
    }
  }
}

/**
 * Where watching is not offered or not allowed, this comes down to reading every few seconds.
 * @param {Follower} follower
 * @param {() => Promise<string | undefined>} read gives the version to watch from
 * @param {(since?: string) => Promise<void>} follow
 */
async function keepCurrent({ signal, failed }, read, follow) {
  let shown = false;
  while (!signal.aborted) {
    let wait = RETRY_MILLISECONDS;
    try {
      const version = await read();
      shown = true;
      await follow(version).catch((error) => {
        if (hasCode(error, 403, 405)) wait *= 5;
      });
    } catch (error) {
      // What is on the screen stays there while the cluster is away.
      const passing = !hasCode(error, 400, 403, 404);
      if (!signal.aborted && !(shown && passing)) failed(error);
      if (hasCode(error, 400, 403)) wait *= 5;
    }
    await pause(wait, signal);
  }
}

/**
 * @template {{metadata: Metadata}} Item
 * @param {string} path
 * @param {import("./http.js").Call} asked
 * @param {Follower} follower
 * @param {(listing: Listing & KubeObject) => Item[]} itemsOf
 * @param {(items: Item[], whole: boolean) => void} changed
 */
function followItems(path, asked, follower, itemsOf, changed) {
  const call = { ...asked, signal: follower.signal };
  const key = (/** @type {Item} */ { metadata }) => `${metadata.namespace}/${metadata.name}`;
  /** @type {Map<string, Item>} */
  let items = new Map();

  async function read() {
    const fresh = new Map();
    for (let next = ""; ; ) {
      const limit = next ? PAGE_SIZES.later : PAGE_SIZES.first;
      /** @type {Listing & KubeObject} */
      const page = await json(path, { ...call, query: { ...call.query, limit, continue: next } });
      for (const item of itemsOf(page)) fresh.set(key(item), item);
      next = page.metadata.continue ?? "";
      if (!next) items = fresh;
      if (!next || items.size === 0) changed([...fresh.values()], !next);
      if (!next) return page.metadata.resourceVersion;
    }
  }

  keepCurrent(follower, read, async (since) => {
    for await (const changes of watch(path, call, since)) {
      for (const { type, object } of changes) {
        for (const item of itemsOf(object)) {
          if (type === "DELETED") items.delete(key(item));
          else items.set(key(item), item);
        }
      }
      changed([...items.values()], true);
    }
  });
}

/**
 * @param {string} path
 * @param {Query} query
 * @param {Follower} follower
 * @param {(objects: KubeObject[]) => void} changed
 */
export function followList(path, query, follower, changed) {
  /** @param {Listing & KubeObject} listing */
  const objectsOf = (listing) => (listing.metadata.name ? [listing] : (listing.items ?? []));
  followItems(path, { query }, follower, objectsOf, changed);
}

/**
 * The server's Table, as `kubectl get` prints it.
 * @param {string} path
 * @param {Query} query
 * @param {Follower} follower
 * @param {(columns: TableColumn[], rows: TableRow[], whole: boolean) => void} changed
 */
export function followTable(path, query, follower, changed) {
  /** @type {TableColumn[]} */
  let columns = [{ name: "Name", type: "string" }];
  /**
   * @param {Listing} table
   * @returns {TableRow[]}
   */
  function rowsOf({ columnDefinitions, rows, items }) {
    if (columnDefinitions?.length) columns = columnDefinitions;
    // An extension's server may not know Tables.
    const given = rows ?? items?.map((object) => ({ cells: [object.metadata.name], object })) ?? [];
    return given.map(({ cells, object }) => {
      const { name, namespace, creationTimestamp, labels } = object.metadata;
      return {
        cells,
        received: Date.now(),
        metadata: { name, namespace, creationTimestamp, labels },
      };
    });
  }
  followItems(path, { query, accept: TABLE }, follower, rowsOf, (rows, whole) =>
    changed(columns, rows, whole),
  );
}

/**
 * A name as a field selector takes it.
 * @param {string} name
 */
export function selectable(name) {
  return name.replace(/[\\,=]/g, "\\$&");
}

/**
 * Once it is deleted, the follower hears of a 404.
 * @param {Subject} subject
 * @param {Follower} follower
 * @param {(object: KubeObject) => void} changed
 */
export function followObject(subject, follower, changed) {
  const { signal } = follower;
  const query = { fieldSelector: `metadata.name=${selectable(subject.name)}` };

  async function read() {
    changed(await json(pathTo(subject), { signal }));
    // The object's own version may be older than the history that can be watched.
    return undefined;
  }

  keepCurrent(follower, read, async () => {
    for await (const changes of watch(pathOf(subject.kind, subject.namespace), { query, signal })) {
      for (const { type, object } of changes) {
        if (type !== "DELETED") changed(object);
        else follower.failed(new ApiError(404, `${subject.name} has been deleted.`));
      }
    }
  });
}
