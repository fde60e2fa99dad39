package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.Call;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which Salt's own modules report a failure in their return, while the retcode stays 0. */
final class ReportedFailures {
    /** One function's part of a return. */
    record Part(Call call, int place, @Nullable Object value) {
        String function() {
            return call.functions().get(place);
        }

        Map<?, ?> map() {
            return mapOf(value);
        }

        String text() {
            return value instanceof String text ? text : "";
        }

        boolean turnsOn(String keyword) {
            return call.turnsOn(place, keyword);
        }
    }

    /** The sentence is for viewers too, so it holds nothing of the return. */
    record Row(Pattern functions, Predicate<Part> shows, String sentence) {
        Row(String functions, Predicate<Part> shows, String sentence) {
            this(Pattern.compile(functions), shows, sentence);
        }
    }

    static final String NO_SCRIPT = "The script could not be fetched.";

    private static final Pattern TIMED_OUT = Pattern.compile(" : Timed out after [\\d.]+ seconds$");
    private static final Pattern UPDATE_FAILED =
            Pattern.compile("\\w+ (Failed|Aborted|Succeeded With Errors|Not Started)");
    private static final Set<String> NOT_INSTALLED = Set.of(
            "not found",
            "no installer",
            "ambiguous version",
            "unable to cache",
            "failed to cache cache_file",
            "no uninstaller defined");

    static final List<Row> ROWS = List.of(
            new Row("cmd\\.script", part -> part.map().containsKey("cache_error"), NO_SCRIPT),
            new Row(
                    "cmd\\.script",
                    part -> part.value() instanceof Map<?, ?> map && !map.containsKey("retcode"),
                    "The script could not be started."),
            new Row("cmd\\..*", part -> TIMED_OUT.matcher(part.text()).find(), "The command ran into its timeout."),
            new Row("cmd\\..*", ReportedFailures::hasExitCode, "The command failed; the return has its exit code."),
            new Row("cmd\\.tty", part -> part.map().containsKey("Error"), "The message could not be written."),
            new Row(
                    "http\\.(query|wait_for_successful_query)",
                    ReportedFailures::isHttpError,
                    "The HTTP request failed; the return has the error or the status."),
            new Row(
                    "service\\.(start|stop|restart|reload|force_reload|enable|disable|mask|unmask)",
                    part -> Objects.equals(part.value(), false),
                    "The service could not be changed."),
            new Row(
                    "system\\.(reboot|shutdown|shutdown_hard|halt|poweroff|set_.*)",
                    part -> Objects.equals(part.value(), false) && !part.turnsOn("only_on_pending_reboot"),
                    "The system refused."),
            new Row("pkg\\.(hold|unhold)", ReportedFailures::isNotHeld, "The hold of a package was not changed."),
            new Row(
                    "pkg\\.(install|upgrade|remove|purge)",
                    ReportedFailures::isWindowsPackageFailure,
                    "A package could not be installed or removed."),
            new Row("pkg\\.del_repo", part -> part.text().startsWith("Error:"), "The repository could not be removed."),
            new Row(
                    "file\\.(chown|chgrp)",
                    part -> !part.text().isEmpty(),
                    "The file, the user or the group does not exist."),
            new Row("file\\.set_mode", part -> part.text().startsWith("Invalid Mode"), "The mode could not be set."),
            new Row(
                    "cp\\.(get_file|get_dir|get_url|get_template|cache_file|cache_dir|push)",
                    part -> Stream.of("", false, List.of()).anyMatch(nothing -> nothing.equals(part.value())),
                    "Nothing was copied."),
            new Row("win_wua\\..*", ReportedFailures::isUpdateFailure, "Windows Update reported a failure."),
            new Row(
                    "transactional_update\\..*",
                    part -> isNotZero(part.map().get("retcode")),
                    "The call inside the transaction failed."),
            new Row(
                    "state\\.run_request",
                    part -> Map.of().equals(part.value()),
                    "The minion has no such request, so nothing ran."));

    private ReportedFailures() {}

    static Optional<Row> in(Part part) {
        return ROWS.stream()
                .filter(row -> row.functions().matcher(part.function()).matches()
                        && row.shows().test(part))
                .findFirst();
    }

    private static boolean hasExitCode(Part part) {
        return !part.turnsOn("ignore_retcode")
                && isNotZero(
                        part.function().endsWith("retcode")
                                ? part.value()
                                : part.map().get("retcode"));
    }

    /** With {@code raise_error=False}, or another backend, a bad status comes without an error. */
    private static boolean isHttpError(Part part) {
        return part.map().containsKey("error")
                || part.map().containsKey("Error")
                || (part.map().get("status") instanceof Number status && status.intValue() >= 400);
    }

    /** On a minion with {@code test: True}, the result is null. */
    private static boolean isNotHeld(Part part) {
        return part.map().values().stream()
                .map(ReportedFailures::mapOf)
                .anyMatch(entry -> entry.containsKey("result") && !Objects.equals(entry.get("result"), true));
    }

    private static boolean isWindowsPackageFailure(Part part) {
        return part.text().startsWith("Must pass a single package")
                || part.text().startsWith("Failed to cache")
                || part.map().values().stream()
                        .anyMatch(entry -> entry instanceof String text
                                ? text.startsWith("Unable to locate package")
                                : mapOf(entry).entrySet().stream()
                                        .anyMatch(field -> NOT_INSTALLED.contains(String.valueOf(field.getKey()))
                                                || (String.valueOf(field.getKey())
                                                                .endsWith("install status")
                                                        && "failed".equals(field.getValue()))
                                                || ("current".equals(field.getKey())
                                                        && String.valueOf(field.getValue())
                                                                .contains("no definition"))));
    }

    /** Salt calls it a failure if there is nothing to do, which is one only where an update was asked for by name. */
    private static boolean isUpdateFailure(Part part) {
        boolean mayBeIdle = part.function().matches("win_wua\\.(list|uninstall)");
        return Stream.of(
                        part.map(),
                        mapOf(part.map().get("Download")),
                        mapOf(part.map().get("Install")))
                .anyMatch(outcome -> (Objects.equals(outcome.get("Success"), false)
                                && !(mayBeIdle && outcome.get("Updates") instanceof String))
                        || mapOf(outcome.get("Updates")).values().stream()
                                .anyMatch(update -> UPDATE_FAILED
                                        .matcher(String.valueOf(mapOf(update).get("Result")))
                                        .matches()));
    }

    private static boolean isNotZero(@Nullable Object value) {
        return value instanceof Number number && number.longValue() != 0;
    }

    private static Map<?, ?> mapOf(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? map : Map.of();
    }
}
