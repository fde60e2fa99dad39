package dev.saltbatch.salt.format;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.AnchorToken;
import org.yaml.snakeyaml.tokens.ScalarToken;
import org.yaml.snakeyaml.tokens.Token;

/** SnakeYAML's scanner, made to refuse what libyaml refuses. Salt sends such an argument as a text. */
final class LibyamlScanner implements Scanner {
    private static final Pattern ANCHOR = Pattern.compile("[\\w-]+");
    /** In braces and brackets SnakeYAML ends a text at any question mark. For libyaml, only one that begins a value is special. */
    private static final Pattern INNER_QUESTION_MARK =
            Pattern.compile("(?m)((?:^(?: *+: )?[- ]*+|[\\[{,] *+|: ++)\\?)|\\?");

    /** For libyaml a lone exclamation mark is an empty text, even right before a comma. */
    private static final Pattern LONE_EXCLAMATION_MARK = Pattern.compile("(?m)(?<![^ \\[{,:])!(?=,| ++[,:#\\]}]| *+$)");

    static {
        ScannerImpl.ESCAPE_REPLACEMENTS.put('/', "/");
    }

    private final Scanner scanner;
    private final int[] characters;
    /** Characters that the text lacks. They stand in for the marks that SnakeYAML must not see. */
    private final String questionMark;

    private final String exclamationMark;

    private final Deque<Token.ID> brackets = new ArrayDeque<>();

    LibyamlScanner(String text, LoaderOptions options) {
        BitSet used = text.chars().collect(BitSet::new, BitSet::set, BitSet::or);
        int unused = used.nextClearBit(0xE800);
        this.questionMark = Character.toString(unused);
        this.exclamationMark = Character.toString(used.nextClearBit(unused + 1));
        String masked = INNER_QUESTION_MARK
                .matcher(LONE_EXCLAMATION_MARK.matcher(text).replaceAll(exclamationMark))
                .replaceAll(found -> found.group(1) == null ? questionMark : "$1");
        this.characters = text.codePoints().toArray();
        this.scanner = new ScannerImpl(new StreamReader(masked), options);
    }

    @Override
    public boolean checkToken(Token.ID... choices) {
        return scanner.checkToken(choices);
    }

    @Override
    public Token peekToken() {
        return scanner.peekToken();
    }

    @Override
    public void resetDocumentIndex() {
        scanner.resetDocumentIndex();
    }

    @Override
    public Token getToken() {
        Token token = scanner.getToken();
        switch (token.getTokenId()) {
            case FlowMappingStart, FlowSequenceStart -> brackets.push(token.getTokenId());
            case FlowMappingEnd, FlowSequenceEnd -> brackets.poll();
            case Key -> refuseEntryAfterEmptyKey();
            default -> {}
        }
        if (token instanceof AnchorToken anchor
                && !ANCHOR.matcher(anchor.getValue()).matches()) {
            throw new YamlValues.Unreadable("an anchor's name has only letters, digits, - and _", token.getStartMark());
        }
        if (!(token instanceof ScalarToken scalar)) {
            return token;
        }
        if (scalar.getPlain() && scalar.getValue().equals(exclamationMark)) {
            return new ScalarToken(
                    "", false, token.getStartMark(), token.getEndMark(), DumperOptions.ScalarStyle.SINGLE_QUOTED);
        }
        String value = scalar.getValue().replace(questionMark, "?").replace(exclamationMark, "!");
        if (scalar.getPlain() && scalar.getValue().startsWith(exclamationMark)) {
            throw new YamlValues.Unreadable("Salt does not know this tag", token.getStartMark());
        }
        if (!brackets.isEmpty()
                && scalar.getPlain()
                && (value.startsWith("?") || value.contains(":?") || endsAtBareColon(token))) {
            throw new YamlValues.Unreadable("a colon needs a space after it", token.getEndMark());
        }
        return new ScalarToken(value, scalar.getPlain(), token.getStartMark(), token.getEndMark(), scalar.getStyle());
    }

    private boolean endsAtBareColon(Token scalar) {
        int at = scalar.getEndMark().getIndex();
        while (at < characters.length && characters[at] == ' ') {
            at++;
        }
        return at + 1 < characters.length && characters[at] == ':' && ",?[]{}".indexOf(characters[at + 1]) >= 0;
    }

    /** In a list, libyaml loses the colon or comma after an empty key, and then misses it. */
    private void refuseEntryAfterEmptyKey() {
        if (brackets.peek() == Token.ID.FlowSequenceStart && checkToken(Token.ID.Value, Token.ID.FlowEntry)) {
            Token lost = scanner.getToken();
            if (!checkToken(Token.ID.Value, Token.ID.FlowEntry, Token.ID.FlowSequenceEnd)) {
                throw new YamlValues.Unreadable("a key is empty", lost.getStartMark());
            }
        }
    }
}
