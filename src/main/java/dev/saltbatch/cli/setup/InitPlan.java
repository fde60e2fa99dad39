package dev.saltbatch.cli.setup;

import static dev.saltbatch.cli.setup.MasterConfig.at;
import static dev.saltbatch.cli.setup.MasterConfig.listOf;
import static dev.saltbatch.cli.setup.UsersFile.ACCOUNT;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a master and the service lack. They are in an order in which a run that is cut short loses nothing. */
final class InitPlan {
    static final int USUAL_PORT = 8010;

    /** The keys that our files in master.d add to. */
    private static final List<String> SHARED_KEYS = List.of("external_auth", "engines", "engines_dirs");

    private static final String ENGINE_FILE = "engines/saltbatch.py";
    private static final String ACCOUNT_SETTINGS = "saltbatch-account.conf";
    private static final String ENGINE_SETTINGS = "saltbatch-engine.conf";
    private static final String MOVED = "moved-from-master.conf";
    static final String LOOPBACK = "127.0.0.1";

    final Path main;
    final Path serviceFile;
    final List<Draft> drafts = new ArrayList<>();

    private final Path ours;
    private final Path includes;
    private final MasterConfig config;
    private final Map<Object, Object> before;
    private final Draft.Access ofMaster;
    private final UsersFile users;
    private final @Nullable Object engine;

    /** {@code host} and {@code port} are none unless they were given. Throws {@link Exit.Now} if something would be lost. */
    InitPlan(Path saltFolder, Path serviceFolder, @Nullable String host, @Nullable Integer port) {
        main = saltFolder.resolve("master");
        ours = saltFolder.resolve("saltbatch");
        includes = saltFolder.resolve("master.d");
        serviceFile = serviceFolder.resolve("master.yaml");
        if (!Files.isRegularFile(main)) {
            throw Exit.badInput("There is no " + main + ". Run this on the Salt master, or give --config-dir.");
        }

        config = new MasterConfig(main, Map.of());
        before = config.effective();
        ofMaster = new Draft.Access(Objects.toString(before.get("user"), "root"), "root", "rw-------");
        users = UsersFile.of(at(before, "external_auth", "file"), ours.resolve("users"));
        engine = engineIn(before);

        String certificate = certificate(requireNonNullElse(host, LOOPBACK));
        int enginePort = at(engine, "port") instanceof Integer set
                ? set
                : engine == null ? requireNonNullElse(port, USUAL_PORT) : USUAL_PORT;
        var service = new ServiceFile(serviceFile, config, users);
        String url = "https://" + requireNonNullElse(host, LOOPBACK) + ":" + enginePort;
        requireAsAsked(service.exists() ? service.engineUrl() : url, host, port);
        if (!service.exists()) {
            if (engine != null) {
                EarlierEngine.requireUsable(engine, host, certificate);
            }
            drafts.add(service.draft(url, certificate));
        }
        if (!users.hasAccount()) {
            add(
                    users.path(),
                    users.withAccount(service.password()),
                    Files.exists(users.path()) ? Draft.Access.of(users.path()) : ofMaster,
                    "a line for the account " + ACCOUNT);
        }
        engineFile();

        var settings = new ArrayList<Draft>();
        accountSettings().ifPresent(settings::add);
        engineSettings(host == null ? LOOPBACK : "0.0.0.0", enginePort).ifPresent(settings::add);
        moveKeysFor(settings);
        drafts.addAll(settings);
        requireNothingLost();
    }

    private void requireAsAsked(String url, @Nullable String host, @Nullable Integer port) {
        if ((host != null && !url.contains("//" + host + ":")) || (port != null && !url.endsWith(":" + port))) {
            throw Exit.badInput(
                    "The engine is set up for another host or port, and init changes nothing that is there. To begin anew, delete "
                            + serviceFile + ", " + ours.resolve("engine.crt") + ", " + includes.resolve(ENGINE_SETTINGS)
                            + " and the account's line in " + users.path() + ".");
        }
    }

    private static @Nullable Object engineIn(Map<Object, Object> settings) {
        return listOf(settings.get("engines")).stream()
                .flatMap(entry -> Stream.ofNullable(at(entry, "saltbatch")))
                .findFirst()
                .orElse(null);
    }

    private void add(Path path, String text, Draft.Access access, String purpose) {
        drafts.add(new Draft(path, text, access, purpose, false));
    }

    private String certificate(String host) {
        Path file = ours.resolve("engine.crt");
        if (engine != null) {
            if (at(engine, "ssl_crt") == null) {
                throw Exit.badInput(
                        "This master already has the engine, without a certificate. Keep its settings by hand, or take it out.");
            }
            file = Path.of(String.valueOf(at(engine, "ssl_crt")));
        }
        if (engine != null || Files.exists(file)) {
            return TextFiles.read(file.toString());
        }

        SelfSigned made = SelfSigned.forHost(host);
        add(ours.resolve("engine.key"), made.key(), ofMaster, "the engine's key");
        add(file, made.certificate(), Draft.Access.PUBLIC, "its certificate, for " + host);
        return made.certificate();
    }

    /** Every file as a state, also those that are in place. Whoever manages the main file with Salt has a state for it already. */
    Map<String, Object> states() {
        var states = new LinkedHashMap<String, Object>();
        Stream.concat(kept().stream(), drafts.stream())
                .filter(draft -> !draft.path().equals(main))
                .forEach(draft -> {
                    boolean isShared =
                            draft.path().equals(users.path()) && !draft.path().startsWith(ours);
                    states.put(draft.path().toString(), isShared ? UsersFile.asState(draft.text()) : draft.asState());
                });
        return states;
    }

    /** The keys that the main file has in vain. */
    List<String> replacedKeys() {
        return SHARED_KEYS.stream()
                .filter(key -> config.read(main).get(key) != null && !config.countsInMain(key))
                .toList();
    }

    /** Those of our files that are there already, and stay as they are. */
    private List<Draft> kept() {
        return Stream.of(
                        ours.resolve("engine.key"),
                        ours.resolve("engine.crt"),
                        serviceFile,
                        users.path(),
                        ours.resolve(ENGINE_FILE),
                        includes.resolve(MOVED),
                        includes.resolve(ACCOUNT_SETTINGS),
                        includes.resolve(ENGINE_SETTINGS))
                .filter(file -> Files.exists(file)
                        && drafts.stream().noneMatch(draft -> draft.path().equals(file)))
                .map(file -> new Draft(file, TextFiles.read(file.toString()), Draft.Access.of(file), "as it is", false))
                .toList();
    }

    /** An engine that was installed in another way is left to that. */
    private void engineFile() {
        Path file = ours.resolve(ENGINE_FILE);
        boolean isOurs =
                engine == null || listOf(before.get("engines_dirs")).contains(String.valueOf(file.getParent()));
        String source = EngineCommand.source();
        if (isOurs && !(Files.exists(file) && TextFiles.read(file.toString()).equals(source))) {
            add(file, source, Draft.Access.PUBLIC, "the engine of this release");
        }
    }

    private Optional<Draft> accountSettings() {
        var backend = new LinkedHashMap<String, Object>();
        if (at(before, "external_auth", "file", "^filename") == null) {
            backend.put("^filename", users.path().toString());
            backend.put("^hashtype", users.hashType());
        }
        if (at(before, "external_auth", "file", ACCOUNT) == null) {
            backend.put(ACCOUNT, List.of(".*", Map.of("@runner", List.of("jobs.list_job", "event.send"))));
        }
        return backend.isEmpty()
                ? Optional.empty()
                : Optional.of(settings(
                        ACCOUNT_SETTINGS, Map.of("external_auth", Map.of("file", backend)), "the account's rights"));
    }

    private Optional<Draft> engineSettings(String listensOn, int port) {
        Map<String, Object> entry = Client.body(
                "host",
                listensOn,
                "port",
                port,
                "ssl_crt",
                ours.resolve("engine.crt").toString(),
                "ssl_key",
                ours.resolve("engine.key").toString(),
                "users",
                Map.of("file", List.of(ACCOUNT)));
        return engine != null
                ? Optional.empty()
                : Optional.of(settings(
                        ENGINE_SETTINGS,
                        Client.body(
                                "engines_dirs",
                                List.of(ours.resolve("engines").toString()),
                                "engines",
                                List.of(Map.of("saltbatch", entry))),
                        "the engine's settings"));
    }

    private Draft settings(String name, Map<String, ?> settings, String purpose) {
        return new Draft(unused(name), MasterConfig.yaml().dump(settings), Draft.Access.PUBLIC, purpose, true);
    }

    private Path unused(String name) {
        Path file = includes.resolve(name);
        if (Files.exists(file)) {
            throw Exit.badInput(file
                    + " is there, but its settings are not in effect. Mend it or move it away, and run init again.");
        }
        return file;
    }

    private void moveKeysFor(List<Draft> settings) {
        List<String> keys = SHARED_KEYS.stream()
                .filter(key ->
                        settings.stream().anyMatch(draft -> draft.text().lines().anyMatch((key + ":")::equals))
                                && config.countsInMain(key))
                .toList();
        if (keys.isEmpty()) {
            return;
        }

        Path file = unused(MOVED);
        String names = String.join(" and ", keys);
        MovedKeys move = MovedKeys.of(
                TextFiles.read(main.toString()), keys, "Moved to " + file + ", which would replace it here.");
        add(
                file,
                move.moved(),
                Draft.Access.of(main),
                "your " + names + " from " + main + ", which a file in master.d replaces. From now on, edit that here");
        if (move.rest() != null) {
            add(main, move.rest(), Draft.Access.of(main), "the lines of " + names + " become comments");
        }
    }

    /** Reads the settings as the master will. */
    private void requireNothingLost() {
        Map<Object, Object> after =
                new MasterConfig(main, drafts.stream().collect(Collectors.toMap(Draft::path, Draft::text))).effective();
        before.forEach((key, value) -> {
            if (value != null && !MasterConfig.merge(after.get(key), value).equals(after.get(key))) {
                throw Exit.badInput(
                        "The master's " + key
                                + " would not stay as it is, so nothing is written. Follow the manual's guide \"Set up a master by hand\".");
            }
        });
        if (engineIn(after) == null || at(after, "external_auth", "file", ACCOUNT) == null) {
            throw Exit.badInput("The master would not read external_auth and engines from " + includes
                    + ", because of include or default_include in " + main
                    + ". Nothing is written. Move those keys into master.d, and run init again.");
        }
    }
}
