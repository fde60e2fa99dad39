package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What stands between a {@code BEGIN} and its {@code END}: a calendar, an event, a zone or a part of one. */
record Component(String kind, Line begin, List<Line> lines, List<Component> parts) {
    Stream<Line> all(String name) {
        return lines.stream().filter(line -> line.name().equals(name));
    }

    Stream<Component> parts(String wanted) {
        return parts.stream().filter(part -> part.kind().equals(wanted));
    }

    /** A property that can have only one value. */
    Optional<Line> one(String name) {
        return all(name).reduce((first, next) -> {
            if (!first.rest().strip().equals(next.rest().strip())) {
                throw next.bad(name + " has another value in line " + first.number() + ". Keep one.");
            }
            return first;
        });
    }

    Line required(String name) {
        return one(name).orElseThrow(() -> bad("this " + kind + " has no " + name + "."));
    }

    /** Empty if it is absent. */
    String text(String name) {
        return all(name).findFirst().map(Line::text).orElse("");
    }

    BadRequest bad(String problem) {
        return begin.bad(problem);
    }
}
