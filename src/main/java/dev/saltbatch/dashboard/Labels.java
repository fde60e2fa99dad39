package dev.saltbatch.dashboard;

import dev.saltbatch.request.BadRequest;
import java.util.Map;

/** Names a request's fields as the forms label them. */
public final class Labels {
    private static final Map<String, String> OF_FIELD = Map.ofEntries(
            Map.entry("tgt", "Target"),
            Map.entry("tgt_type", "Target type"),
            Map.entry("fun", "Function"),
            Map.entry("master", "Master"),
            Map.entry("transport", "Transport"),
            Map.entry("batch", "Window"),
            Map.entry("max_failures", "Failures allowed"),
            Map.entry("name", "Name"),
            Map.entry("arg", "Arguments"),
            Map.entry("kwarg", "Arguments"),
            Map.entry("batch_delay", "Delay before a refill"),
            Map.entry("batch_wait", "Rest for each slot"),
            Map.entry("comment", "Comment"),
            Map.entry("since", "From"),
            Map.entry("until", "Until"),
            Map.entry("user", "Asked for by"),
            Map.entry("approved_by", "Approved by"),
            Map.entry("template", "Template"),
            Map.entry("wait_for_down", "Time to wait for down minions"),
            Map.entry("minion", "Minion"),
            Map.entry("text", "The command or text"),
            Map.entry("cron", "When"),
            Map.entry("zone", "Time zone"),
            Map.entry("catch_up", "How late it may fire"),
            Map.entry("ical", "iCalendar file"),
            Map.entry("state", "State"),
            Map.entry("not_before", "Not before"),
            Map.entry("not_after", "Start no minion after"));

    private Labels() {}

    public static String message(Throwable error) {
        String message = String.valueOf(error.getMessage());
        return error instanceof BadRequest bad && OF_FIELD.containsKey(bad.field())
                ? OF_FIELD.get(bad.field()) + message.substring(bad.field().length())
                : message;
    }
}
