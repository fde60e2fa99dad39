package dev.saltbatch.batch.model;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What Salt's own functions do to a machine. A function that is not named here is taken to change it. */
public final class Functions {
    private static final Pattern READS = Pattern.compile(
            "(test|status)\\..*|(grains|pillar|config)\\.(get|item|items)|network\\.(connect|ping)"
                    + "|service\\.(status|enabled|disabled|available|missing)|pkg\\.(version|latest_version|list_.*)"
                    + "|file\\.(file_exists|directory_exists|is_link|search|contains|grep|read|stats|check_hash|get_.*)");
    /** What portals ask of a minion, beside those. */
    private static final Pattern LOOKS_UP = Pattern.compile(
            "(match|sys)\\.(?!reload).*|state\\.show_.*|disk\\.(usage|percent|inodeusage)|mine\\.get|grains\\.(ls|has_value)"
                    + "|saltutil\\.(running|find_job|find_cached_job|is_running)|pkg\\.(info_installed|info_available|search)"
                    + "|network\\.(interfaces|ip_addrs6?|get_hostname|get_fqdn|fqdns)|service\\.get_.*|virt\\.(list_.*|.*_info)");

    private static final Pattern READING_METHOD = Pattern.compile("(?i)null|get|head");
    private static final Pattern DEAF_TO_TEST =
            Pattern.compile("state\\.(low|template|template_str)|pkg\\.(install|upgrade|remove|purge)");
    private static final Pattern BOOTS = Pattern.compile(
            "system\\.(reboot|restart|init|shutdown|shutdown_hard|halt|poweroff)|transactional_update\\.reboot");

    private static final Pattern ONLY_REBOOT =
            Pattern.compile("\\s*(sudo )?(/usr)?(/s?bin/)?(reboot|systemctl reboot|shutdown -r now)\\s*");

    private static final Pattern RUNS_COMMAND = Pattern.compile("cmd\\.(run|shell|retcode|run_all|run_stdout)");
    private static final Pattern TAKES_COMMAND =
            Pattern.compile("cmd\\.(run(_all|_stdout|_stderr|_bg)?|shell|retcode|powershell(_all)?)");

    private static final Pattern DISCARDED = Pattern.compile("(2?>|-o) ?/dev/null|2>&1");

    /** The programs of health checks, without any redirection or further command. */
    private static final Pattern PROBE = Pattern.compile(
            "\\s*(/usr)?(/s?bin/)?(true|test|\\[|sleep|grep|jq|pgrep|pidof|ping|pg_isready|nc -z|systemctl (is-active|is-system-running|status)"
                    + "|curl(?!.*\\s(-[\\w#]*[XdFTKoO]|--(request|data|json|form|upload|config|output|remote))))(\\s[^>&`(]*)?");

    /** At the start of a command, or after ; & or |, with or without sudo and a path. */
    private static final Pattern REBOOT_COMMAND = Pattern.compile(
            "(?m)(^|[;&|])[ \\t]{0,9}(sudo )?(/usr)?(/s?bin/)?(reboot|systemctl (reboot|kexec)|shutdown (-r|/r|--reboot))($|[\\s;&|])");

    private Functions() {}

    public static boolean onlyReads(Call call) {
        return places(call).allMatch(place -> {
            String function = call.functions().get(place);
            if (function.startsWith("http.")) {
                return READING_METHOD
                        .matcher(String.valueOf(call.keyword(place, "method")))
                        .matches();
            }
            return RUNS_COMMAND.matcher(function).matches()
                    ? isProbe(commandAt(call, place))
                    : READS.matcher(function).matches();
        });
    }

    /** Whether the function only reads, whatever its arguments are. */
    public static boolean alwaysReads(String function) {
        return READS.matcher(function).matches() || LOOKS_UP.matcher(function).matches();
    }

    private static boolean isProbe(String command) {
        return Stream.of(DISCARDED.matcher(command.strip()).replaceAll("").split("&&|\\|\\|?|[;\\n]", -1))
                .allMatch(part -> PROBE.matcher(part).matches());
    }

    /** Whether it is told to test, and Salt would run it for real. */
    public static boolean ignoresTest(Call call, boolean overSsh) {
        return places(call)
                .anyMatch(place -> call.turnsOn(place, "test")
                        && (DEAF_TO_TEST.matcher(call.functions().get(place)).matches()
                                || (overSsh && call.functions().get(place).equals("state.high"))));
    }

    public static boolean isCommand(Call call) {
        return call.functions().stream().allMatch(function -> function.startsWith("cmd."));
    }

    /** Whether the function's first parameter is a command, by the name {@code cmd}. */
    public static boolean takesCommand(String function) {
        return TAKES_COMMAND.matcher(function).matches();
    }

    /** Whether it takes the whole machine down. */
    public static boolean reboots(Call call) {
        return places(call).anyMatch(place -> {
            String function = call.functions().get(place);
            return BOOTS.matcher(function).matches()
                    || (function.startsWith("kernelpkg.") && call.turnsOn(place, "reboot"))
                    || (function.matches("cmd\\.(?!which|has_exec).*")
                            && REBOOT_COMMAND.matcher(commandAt(call, place)).find());
        });
    }

    /** Whether it is sure to reboot, and soon. An argument of {@code system.reboot} may put that off, or make it depend on something. */
    public static boolean isPlainReboot(Call call) {
        return places(call)
                .anyMatch(place -> call.functions().get(place).equals("system.reboot")
                        ? call.argumentsAt(place).isEmpty() && call.kwarg().isEmpty()
                        : RUNS_COMMAND.matcher(call.functions().get(place)).matches()
                                && ONLY_REBOOT.matcher(commandAt(call, place)).matches());
    }

    private static String commandAt(Call call, int place) {
        Object named = call.keyword(place, "cmd");
        List<?> arguments = call.argumentsAt(place);
        return String.valueOf(named != null || arguments.isEmpty() ? named : arguments.get(0));
    }

    private static IntStream places(Call call) {
        return IntStream.range(0, call.functions().size());
    }
}
