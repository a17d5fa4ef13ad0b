// Loads a synonyms file as Solr does, for check_exports.py, and prints how many pairs it holds.
//
//     java -cp LUCENE_JARS ReadSynonyms.java SYNONYMS [STOP_WORD...]

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

public class ReadSynonyms {
    private static long pairs;

    public static void main(String[] args) throws Exception {
        var stopWords = new CharArraySet(List.of(args).subList(1, args.length), true);
        var parser = new SolrSynonymParser(true, true, new StandardAnalyzer(stopWords)) {
            @Override
            public void add(CharsRef input, CharsRef output, boolean includeOriginal) {
                pairs++;
                super.add(input, output, includeOriginal);
            }
        };
        try (var reader = Files.newBufferedReader(Path.of(args[0]))) {
            parser.parse(reader);
        }
        parser.build();
        System.out.println(pairs);
    }
}
