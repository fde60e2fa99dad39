package dev.saltbatch.cli.batch;

import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** What is printed of a batch that is watched. */
class WatchOptions {
    @Option(
            names = {"-s", "--static"},
            description = "Print the returns at the end; with --out json, as one {minion: return} object.")
    boolean atTheEnd;

    @Option(names = "--summary", description = "Print a summary at the end, in place of each return.")
    boolean summary;

    @Option(
            names = {"-v", "--verbose"},
            description = "Also print the JID, and each minion as it starts.")
    boolean verbose;

    @Option(names = "--show-jid", description = "Print the JID with the output.")
    boolean showJid;

    @Option(names = "--hide-timeout", hidden = true)
    boolean hideSilent;

    /** A terminal gets a progress bar anyway. */
    @Option(
            names = {"-p", "--progress"},
            hidden = true)
    boolean progress;

    /** Whether a minion in that state is printed. */
    boolean shows(JsonNode minion) {
        String shown = hideSilent ? "succeeded|failed" : "succeeded|failed|timed_out|down";
        return minion.path("state").asString().matches(shown);
    }
}
