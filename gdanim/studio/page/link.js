/** The socket to the server. A message is a length, a JSON header of that length, and perhaps a JPEG. */

/** @import { Messages } from "./types.js" */

const ROOT = new URL("..", import.meta.url); // which holds the token
const LENGTH_BYTES = 4;

/** @param {string} path */
export const onServer = (path) => new URL(path, ROOT).href;

export class Link {
  #socket = new WebSocket(onServer("socket").replace(/^http/, "ws"));
  /** @type {Map<string, (message: never, picture: ImageBitmap | null) => void>} */
  #listeners = new Map();
  /** Pictures take time to decode, and must not overtake each other. */
  #handled = Promise.resolve();

  /**
   * @param {() => void} opened
   * @param {(reason: string) => void} closed
   */
  constructor(opened, closed) {
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = opened;
    this.#socket.onclose = (event) => closed(event.reason);
    this.#socket.onmessage = (event) => {
      this.#handled = this.#handled.then(() => this.#handle(event.data)).catch(reportError);
    };
  }

  /**
   * @template {keyof Messages} Kind
   * @param {Kind} kind
   * @param {(message: Messages[Kind], picture: ImageBitmap | null) => void} listener
   */
  on(kind, listener) {
    this.#listeners.set(kind, listener);
  }

  /**
   * @param {string} ask
   * @param {object} details
   */
  ask(ask, details = {}) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ ask, ...details }));
  }

  /** @param {ArrayBuffer} bytes */
  async #handle(bytes) {
    const end = LENGTH_BYTES + new DataView(bytes).getUint32(0);
    const header = JSON.parse(new TextDecoder().decode(bytes.slice(LENGTH_BYTES, end)));
    const jpeg = new Blob([bytes.slice(end)], { type: "image/jpeg" });
    const picture = jpeg.size ? await createImageBitmap(jpeg) : null;
    this.#listeners.get(header.kind)?.(/** @type {never} */ (header), picture);
  }
}
