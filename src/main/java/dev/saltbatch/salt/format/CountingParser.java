package dev.saltbatch.salt.format;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;

/** Holds YAML to a {@link ParseLimit} while it is read. An alias counts as all that it stands for. */
final class CountingParser implements Parser {
    /** A value, with all that is inside it. */
    private static final class Size {
        long values = 1;
        long characters;
        int depth;
        boolean open;
    }

    private final Parser parser;
    private final ParseLimit limit;
    private final Deque<Size> around = new ArrayDeque<>();
    private final Map<String, Size> anchors = new HashMap<>();

    CountingParser(Parser parser, ParseLimit limit) {
        this.parser = parser;
        this.limit = limit;
    }

    @Override
    public boolean checkEvent(Event.ID choice) {
        return parser.checkEvent(choice);
    }

    @Override
    public Event peekEvent() {
        return parser.peekEvent();
    }

    @Override
    public Event getEvent() {
        Event event = parser.getEvent();
        if (event instanceof AliasEvent alias) {
            Size size = anchors.getOrDefault(alias.getAnchor(), new Size());
            if (size.open) {
                throw new TooMuch("a value in it contains itself, through an alias.");
            }
            limit.count(size.values, size.characters, around.size() + size.depth);
            addToParent(size);
        } else if (event instanceof NodeEvent node) {
            begin(node);
        } else if (event instanceof CollectionEndEvent) {
            around.element().open = false;
            addToParent(around.pop());
        } else if (event.is(Event.ID.DocumentEnd)) {
            anchors.clear();
        }
        return event;
    }

    private void begin(NodeEvent node) {
        var size = new Size();
        if (node.getAnchor() != null && anchors.put(node.getAnchor(), size) != null) {
            throw new YamlValues.Unreadable("this anchor has been used before", node.getStartMark());
        }
        if (node instanceof ScalarEvent scalar) {
            size.characters = scalar.getValue().length();
            addToParent(size);
        } else {
            size.open = true;
            size.depth = 1;
            around.push(size);
        }
        limit.count(1, size.characters, around.size());
    }

    private void addToParent(Size size) {
        Size parent = around.peek();
        if (parent != null) {
            parent.values += size.values;
            parent.characters += size.characters;
            parent.depth = Math.max(parent.depth, size.depth + 1);
        }
    }
}
