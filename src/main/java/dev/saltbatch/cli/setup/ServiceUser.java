package dev.saltbatch.cli.setup;

import dev.saltbatch.cli.common.Exit;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The user that a package runs the service as. A file that root made in its data folder would keep it from starting. */
public final class ServiceUser {
    /** The package's launcher sets it. */
    static final @Nullable String NAME = System.getenv("SALTBATCH_PACKAGE_USER");

    private ServiceUser() {}

    public static boolean isSomebodyElse() {
        return NAME != null && !NAME.equals(System.getProperty("user.name"));
    }

    /** A further sentence for that error, if it comes of running as the service's user. */
    static String hintOn(String error) {
        return NAME != null && error.contains("AccessDenied")
                ? " This runs as the user " + NAME + ", so give a file that it may use, such as in /var/tmp."
                : "";
    }

    static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    /** Runs those arguments in a new process of the service's user, and gives its exit code. */
    public static int run(List<String> arguments) {
        var command = new ArrayList<String>();
        if (isSomebodyElse()) {
            if (!isRoot()) {
                throw Exit.badInput("This command reads the service's settings and data. Run it with sudo.");
            }
            command.addAll(List.of("setpriv", "--reuid=" + NAME, "--regid=" + NAME, "--init-groups"));
        }

        command.add(Path.of(System.getProperty("java.home"), "bin/java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        // For its statistics Java leaves the working folder, and would not return to one that this user cannot read.
        command.addAll(List.of("-XX:-UsePerfData", "-jar", System.getProperty("java.class.path")));
        command.addAll(arguments);
        try {
            return new ProcessBuilder(command)
                    .inheritIO()
                    .start()
                    .onExit()
                    .join()
                    .exitValue();
        } catch (IOException e) {
            throw new Exit.Now(Exit.FAILED, String.valueOf(e.getMessage()));
        }
    }
}
