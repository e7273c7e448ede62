// Why a request got no answer. A browser gives a script the same error for every cause.

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;
const PRIVATE = /^(.*\.local|(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+|\[f[cd].*\])$/;

const isLocal = ({ hostname }) => LOOPBACK.test(hostname) || PRIVATE.test(hostname);

/** What keeps this page from `address`, in words, or null if the server is simply not there. */
export async function obstacle(address) {
  if (!URL.canParse(address) || !/^https?:/i.test(address)) {
    return `${address} is no address. In the module settings, write one such as http://127.0.0.1:8000.`;
  }
  const server = new URL(address);
  if (await answersBlindly(address)) {
    return (
      `Something answers at ${address}, but not to this page. Check the address, ` +
      `and that UPPERHAND_CORS_ORIGINS, if it is set, lists ${location.origin}.`
    );
  }
  if (isLocal(server) && !isLocal(location) && (await lacksPermission(server))) {
    const mend = isSecureContext
      ? "Allow local network access in this site's settings, left of the address bar, and reload."
      : "Open Foundry over https, or give Upperhand a public address.";
    return `This browser blocks ${location.origin} from reaching the local address ${address}. ${mend}`;
  }
  if (location.protocol === "https:" && server.protocol === "http:" && !LOOPBACK.test(server.hostname)) {
    return `A browser blocks an https page from reaching ${address}. Serve Upperhand over https.`;
  }
  return null;
}

/** A request whose answer is not read needs no leave from the server. */
const answersBlindly = (address) =>
  fetch(`${address}/healthz`, { mode: "no-cors" }).then(
    () => true,
    () => false,
  );

/** Chromium first had one permission, then split it. A browser that knows neither blocks nothing. */
async function lacksPermission({ hostname }) {
  for (const name of [
    LOOPBACK.test(hostname) ? "loopback-network" : "local-network",
    "local-network-access",
  ]) {
    const wanted = /** @type {PermissionDescriptor} */ ({ name });
    const permission = await navigator.permissions.query(wanted).catch(() => null);
    if (permission) return !isSecureContext || permission.state !== "granted";
  }
  return false;
}
