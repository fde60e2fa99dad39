package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What stands between a {@code BEGIN} and its {@code END}: a calendar, an event, a zone or a part of one. */
record Component(String kind, Line begin, Map<String, List<Line>> byName, List<Component> parts) {
    private static final int MOST_OF_ONE_NAME = 20;

    void add(Line line) {
        List<Line> same = byName.computeIfAbsent(line.name(), unused -> new ArrayList<>());
        same.add(line);
        if (same.size() > MOST_OF_ONE_NAME && !line.name().endsWith("DATE")) {
            throw line.bad("this " + kind + " has " + line.name() + " more than " + MOST_OF_ONE_NAME + " times.");
        }
    }

    Stream<Line> all(String name) {
        return byName.getOrDefault(name, List.of()).stream();
    }

    /** What it says, wherever it stands. */
    List<String> content() {
        Stream<String> own = byName.values().stream().flatMap(List::stream).map(line -> line.name() + line.rest());
        return Stream.concat(
                        Stream.concat(Stream.of(kind), own), parts.stream().flatMap(part -> part.content().stream()))
                .toList();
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
