package dev.saltbatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.lab.Venv;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Each flag in the installed Salt's {@code salt --help} either works, or is refused with what to use. */
class SaltFlagsIT {
    @Test
    void noFlagIsMerelyUnknown() {
        String help = Shell.check(Tools.orSkip(Venv::salt).resolve("salt"), "--help");
        List<String> flags = Pattern.compile("(?m)(?:^ {2,4}|(?<=^ {2,4}-.{0,80}), )(--?[a-zA-Z][\\w-]*)")
                .matcher(help)
                .results()
                .map(flag -> flag.group(1))
                .toList();
        var taken = Cli.withAllCommands()
                .getSubcommands()
                .get("run")
                .getCommandSpec()
                .optionsMap();

        assertThat(flags).hasSizeGreaterThan(80).contains("-S", "--return_kwargs", "--no-colour");
        assertThat(flags)
                .filteredOn(flag -> taken.containsKey(flag)
                        == SaltFlags.refusal(List.of(flag)).isPresent())
                .isEmpty();
    }
}
