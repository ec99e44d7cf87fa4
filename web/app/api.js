// Talking to the server, and the addresses of views.

/** @param {Params} params */
function query(params) {
  const given = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

/**
 * @param {string} view
 * @param {Params} [params]
 */
export const link = (view, params = {}) => `#/${view}${query(params)}`;

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(path, options) {
  const reply = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("trajlab view does not answer. Is it still running?");
  });
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

/**
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {Params} [params]
 * @returns {Promise<Replies[Name]>}
 */
export const get = (name, params = {}) => ask(name + query(params));

/**
 * @param {string} name
 * @param {object} body
 * @returns {Promise<unknown>}
 */
export const post = (name, body) => ask(name, { method: "POST", body: JSON.stringify(body) });
