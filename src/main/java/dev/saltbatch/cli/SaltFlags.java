package dev.saltbatch.cli;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The flags of {@code salt} that have no meaning here, each with what to use. */
final class SaltFlags {
    private static final Map<String, String> INSTEAD = Map.of(
            "--auth --external-auth -T --make-token --password",
                    "Set SALTBATCH_TOKEN, or run saltbatch login. The service has its own account on the master.",
            "-c --config-dir --saltfile --config-dump",
                    "Set SALTBATCH_URL, choose a master with --master, and keep a request in a file for -f.",
            "-l --log-level --log-file --log-file-level --hard-crash",
                    "Use -v to see each minion start, and saltbatch show for a batch's history.",
            "--batch-safe-limit --batch-safe-size", "Use -b: every run is a batch.",
            "--preview-target -H --hosts", "Use saltbatch preview to see the minions.",
            "-d --doc --documentation", "Use the function sys.doc.",
            "-V --version --versions-report", "Use the function test.versions_report for Salt's versions.",
            "--start-event", "Use -v to see each minion start.",
            "--force-color --force-colour", "Leave it out: the output has no colours.");

    private SaltFlags() {}

    /** The complaint about the first such flag among the words. */
    static Optional<String> refusal(List<String> words) {
        return words.stream()
                .map(word -> word.replaceFirst("(?s)=.*", ""))
                .flatMap(flag -> INSTEAD.entrySet().stream()
                        .filter(flags -> List.of(flags.getKey().split(" ", -1)).contains(flag))
                        .map(flags -> "Salt's " + flag + " is not taken here. " + flags.getValue()))
                .findFirst();
    }
}
