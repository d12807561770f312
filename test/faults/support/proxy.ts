import { once } from 'node:events';
import {
  type AddressInfo,
  connect,
  createServer,
  type NetConnectOpts,
  type Socket,
} from 'node:net';

/** A TCP proxy on loopback that can go silent, as a cut cable does: no data, and no reset either. */
export class Proxy {
  private isSilent = false;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => this.accept(client));

  constructor(private readonly target: NetConnectOpts) {}

  static async to(target: NetConnectOpts): Promise<Proxy> {
    const proxy = new Proxy(target);
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** Connections that exist now, or are made before `heal`, stay half-open for good. */
  silence(): void {
    this.isSilent = true;
    for (const socket of this.sockets) socket.unpipe().resume();
  }

  heal(): void {
    this.isSilent = false;
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy();
    this.server.close();
  }

  private accept(client: Socket): void {
    this.track(client);
    if (this.isSilent) return void client.resume();
    const server = this.track(connect({ ...this.target, noDelay: true }));
    client.pipe(server).pipe(client);
    client.on('close', () => server.destroy());
    server.on('close', () => this.isSilent || client.destroy());
  }

  private track(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
  }
}
