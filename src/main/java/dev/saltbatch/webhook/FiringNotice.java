package dev.saltbatch.webhook;

import static dev.saltbatch.webhook.ChatText.quoted;

import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** A firing that launched nothing. */
record FiringNotice(String outcome, Instant dueAt, Facts facts) implements Notice {
    record Facts(String schedule, String text) {}

    @Override
    public String id() {
        return "msg_" + facts.schedule().replace('.', '_') + "_" + dueAt.getEpochSecond();
    }

    @Override
    public boolean isFor(Receiver receiver) {
        return receiver.follows(List.of(facts.schedule()));
    }

    @Override
    public void describe(ObjectNode data, String publicUrl) {
        data.put("schedule", facts.schedule()).put("text", facts.text());
    }

    @Override
    public List<String> chatLines() {
        return List.of(
                "Schedule " + quoted(facts.schedule()) + " " + outcome + " its firing of " + dueAt + ".",
                quoted(facts.text()));
    }

    @Override
    public String page() {
        return "/schedules?q=" + facts.schedule();
    }
}
