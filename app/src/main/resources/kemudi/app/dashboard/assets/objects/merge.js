import { isRecord, same } from "./values.js";

/**
 * @param {unknown} list
 * @returns {list is {name: string}[]}
 */
function isNamedList(list) {
  if (!Array.isArray(list)) return false;
  const names = new Set(list.map((item) => item?.name).filter((name) => typeof name === "string"));
  return names.size === list.length;
}

/**
 * Joins two sets of changes to one object. Lists such as `containers` are joined by name. Where
 * both changed the same thing, mine is taken and its path is among the clashes.
 * @param {KubeObject} base
 * @param {KubeObject} mine
 * @param {KubeObject} theirs
 */
export function merge(base, mine, theirs) {
  /** @type {string[]} */
  const clashes = [];

  /**
   * @param {unknown[]} versions base, mine and theirs
   * @param {string[]} path
   * @returns {unknown}
   */
  function join([was, my, their], path) {
    if (same(was, my)) return their;
    if (same(was, their) || same(my, their)) return my;
    if (isRecord(my) && isRecord(their)) {
      const sides = [isRecord(was) ? was : {}, my, their].map((side) => Object.entries(side));
      return Object.fromEntries(joinEntries(sides, path));
    }
    if (isNamedList(my) && isNamedList(their)) {
      const sides = [isNamedList(was) ? was : [], my, their].map((side) =>
        side.map((item) => /** @type {[string, unknown]} */ ([item.name, item])),
      );
      return joinEntries(sides, path).map(([, item]) => item);
    }
    clashes.push(path.join("."));
    return my;
  }

  /**
   * @param {[string, unknown][][]} sides
   * @param {string[]} path
   */
  function joinEntries(sides, path) {
    const maps = sides.map((entries) => new Map(entries));
    const at = (/** @type {string} */ key) => maps.map((map) => map.get(key));
    return [...new Set([...maps[1].keys(), ...maps[2].keys()])]
      .map((key) => [key, join(at(key), [...path, key])])
      .filter(([, value]) => value !== undefined);
  }

  return { merged: /** @type {KubeObject} */ (join([base, mine, theirs], [])), clashes };
}
