// Builds a query analyser from Lucene's factories, as Solr does, for check_exports.py. It prints
// each rule of a synonyms file whose phrase, as a query, does not bring all the rule's terms.
//
//     java -cp LUCENE_JARS ReadSynonyms.java SYNONYMS "STOP_WORD..." "class=NAME KEY=VALUE..."...
//
// The first class is the tokenizer, and the others are filters.

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionLengthAttribute;
import org.apache.lucene.analysis.util.TokenizerFactory;

public class ReadSynonyms {
    /** A token, as an edge of the query's graph. */
    record Edge(String text, int from, int to) {}

    public static void main(String[] args) throws Exception {
        var file = Path.of(args[0]).toAbsolutePath();
        var stopWords = new CharArraySet(List.of(args[1].split(" ")), true);
        var documents = new StandardAnalyzer(stopWords);
        // Elasticsearch parses with the whole analyser, which throws for a term with a gap.
        try (var reader = Files.newBufferedReader(file)) {
            new SolrSynonymParser(true, true, documents).parse(reader);
        }
        var queries = analyser(file.getParent(), List.of(args).subList(2, args.length));
        for (var rule : Files.readAllLines(file)) {
            var terms = terms(rule);
            var graph = edges(queries, terms.get(0));
            for (var term : terms) {
                if (!hasPath(graph, 0, edges(documents, term))) {
                    System.out.println(rule);
                    break;
                }
            }
        }
    }

    static Analyzer analyser(Path folder, List<String> stages) throws IOException {
        var builder = CustomAnalyzer.builder(folder);
        for (var stage : stages) {
            var attributes = new HashMap<String, String>();
            for (var attribute : stage.split(" ")) {
                attributes.put(attribute.split("=")[0], attribute.split("=")[1]);
            }
            // Solr's own class loader expands `solr.`.
            attributes.computeIfPresent(
                    "tokenizerFactory", (key, name) -> TokenizerFactory.lookupClass(shortName(name)).getName());
            var name = shortName(attributes.remove("class"));
            if (stage.equals(stages.get(0))) {
                builder.withTokenizer(name, attributes);
            } else {
                builder.addTokenFilter(name, attributes);
            }
        }
        return builder.build();
    }

    static String shortName(String className) {
        return className.replaceAll("^solr\\.|(Tokenizer|Filter)Factory$", "");
    }

    /** The phrase and the terms that it maps to, without their escapes. */
    static List<String> terms(String rule) {
        var terms = new ArrayList<String>();
        for (var term : rule.split(" => |, ")) {
            terms.add(term.replaceAll("\\\\(.)", "$1"));
        }
        return terms;
    }

    static List<Edge> edges(Analyzer analyser, String text) throws IOException {
        var edges = new ArrayList<Edge>();
        try (var tokens = analyser.tokenStream("", text)) {
            var term = tokens.addAttribute(CharTermAttribute.class);
            var step = tokens.addAttribute(PositionIncrementAttribute.class);
            var length = tokens.addAttribute(PositionLengthAttribute.class);
            tokens.reset();
            for (int node = -1; tokens.incrementToken(); ) {
                node += step.getPositionIncrement();
                edges.add(new Edge(term.toString(), node, node + length.getPositionLength()));
            }
            tokens.end();
        }
        return edges;
    }

    /** Whether the words lead from a node to the graph's end. */
    static boolean hasPath(List<Edge> graph, int node, List<Edge> words) {
        var onward = graph.stream().filter(edge -> edge.from == node);
        if (words.isEmpty()) {
            return node > 0 && onward.findAny().isEmpty();
        }
        var rest = words.subList(1, words.size());
        return onward.anyMatch(edge -> edge.text.equals(words.get(0).text) && hasPath(graph, edge.to, rest));
    }
}
