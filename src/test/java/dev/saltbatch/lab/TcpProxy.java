package dev.saltbatch.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Passes TCP on loopback, until a test cuts it. */
public final class TcpProxy implements AutoCloseable {
    private final ServerSocket server;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean blocked;
    private volatile boolean muted;
    private volatile boolean dropped;
    private volatile boolean swallows;

    public TcpProxy(int target) {
        try {
            server = new ServerSocket(Scratch.port(), 100, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(() -> {
            while (!server.isClosed()) {
                Socket client = server.accept();
                inBackground(() -> connect(client, target));
            }
        });
    }

    public int port() {
        return server.getLocalPort();
    }

    private void connect(Socket client, int target) throws IOException {
        try (client;
                var upstream = new Socket()) {
            sockets.add(client);
            if (!blocked) {
                upstream.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
                client.setTcpNoDelay(true);
                upstream.setTcpNoDelay(true);
                inBackground(() -> {
                    try (client) {
                        relay(upstream, client, () -> muted);
                    }
                });
                relay(client, upstream, () -> swallows);
            }
        } finally {
            sockets.remove(client);
        }
    }

    private void relay(Socket from, Socket to, BooleanSupplier drops) throws IOException {
        byte[] buffer = new byte[16_384];
        for (int size = from.getInputStream().read(buffer);
                size >= 0;
                size = from.getInputStream().read(buffer)) {
            if (drops.getAsBoolean()) {
                dropped = true;
            } else {
                to.getOutputStream().write(buffer, 0, size);
            }
        }
    }

    /** Whether anything has been dropped since {@link #mute} or {@link #swallowRequests}. */
    public boolean hasDropped() {
        return dropped;
    }

    /** Requests still arrive, and nothing comes back, until {@link #unblock}. */
    public void mute() {
        muted = true;
    }

    /** Open streams still bring events, and no request arrives, until {@link #unblock}. */
    public void swallowRequests() {
        swallows = true;
    }

    /** Closes every open connection. */
    public void cut() {
        for (Socket socket : sockets) {
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public void block() {
        blocked = true;
        cut();
    }

    public void unblock() {
        muted = false;
        swallows = false;
        blocked = false;
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Work work) {
        var thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException ended) {
                // a connection that ends is this proxy's purpose
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
        cut();
    }
}
