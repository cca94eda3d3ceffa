// Loaded into each `sayso` that a test starts. Names resolve by the table below, and whatever would leave this machine
// goes to the test's own web server. So a request that the address checks let through shows up there, and nowhere else.
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';

const PUBLIC = '93.184.215.14';
const [plainPort, securePort] = (process.env.FAKE_INTERNET ?? '').split(' ').map(Number);
const isLocal = (host) => /^(?:localhost|127\.[\d.]+|::1)$/.test(host);
let rebinds = 0;
const NAMES = {
  localhost: () => ['127.0.0.1'],
  'loopback.example': () => ['127.0.0.1'],
  'intranet.example': () => ['10.0.0.5'],
  'mixed.example': () => [PUBLIC, '192.168.1.5'],
  'wrapped.example': () => ['::ffff:10.0.0.5'],
  'six.example': () => ['2606:2800:21f:cb07::1'],
  'rebind.example': () => [rebinds++ === 0 ? PUBLIC : '10.0.0.5'],
  'nowhere.example': () => [],
};

dns.promises.lookup = async (host) => {
  if (!net.isIP(host)) process.stderr.write(`looked up ${host}\n`);
  const found = net.isIP(host) ? [host] : (NAMES[host]?.() ?? [PUBLIC]);
  if (found.length === 0) throw Object.assign(new Error('not found'), { code: 'ENOTFOUND' });
  return found.map((address) => ({ address, family: net.isIP(address) }));
};
syncBuiltinESMExports();

const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const options = Array.isArray(args[0]) ? args[0][0] : args[0];
  if (options?.host && !options.path && !isLocal(options.host)) {
    const lookup = (!net.isIP(options.host) && options.lookup) || ((_host, _options, done) => done(null));
    // Without a web server, the name below fails to resolve.
    options.port = (Number(options.port) === 443 ? securePort : plainPort) || options.port;
    if (net.isIP(options.host)) options.host = 'number.example';
    options.lookup = (host, asked, done) =>
      lookup(host, asked, (error) =>
        done(
          error ?? (plainPort ? null : new Error('no network')),
          ...(asked.all ? [[{ address: '127.0.0.1', family: 4 }]] : ['127.0.0.1', 4]),
        ),
      );
  }
  return connect.apply(this, args);
};
