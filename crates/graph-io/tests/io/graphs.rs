//! Each kind of graph file, and each kind of fault in one.

use nodelens_graph_core::{GraphBuilder, NodeIds};
use nodelens_graph_io::{limits, read_graph, read_pairs};
use nodelens_numerics::parallel::with_threads;

use crate::{assert_refused, assert_says, graph, options, spell, worded};

#[track_caller]
fn assert_read(cases: &[(&str, &str, &str)]) {
    for (text, flags, expected) in cases {
        let read = graph(text, flags)
            .map_or_else(|error| error.to_string(), |loaded| spell(&loaded.graph));
        assert_eq!(read, *expected, "{text:?}");
    }
}

#[test]
fn resavings_of_one_edge_list_give_one_graph() {
    let resavings = [
        "source,target,weight\na,b,1.5\nb,c,2\n",
        "SOURCE;TARGET;WEIGHT\r\na;b;1,5\r\nb;c;2\r\n;;\r\n",
        "Source\tTarget\tEdge Weight\ra\tb\t1.5\r\rb\tc\t2",
        "from|to|weight (kg)\na|b|15e-1\nb|c|2.0\n",
        "\"source\", \"target\", \"weight\"\n \"a\" , \"b\", \"1,5\"\nb ,\u{a0}c, 2,\n",
        "sep=;\nsource;target;weight\na;b;1.5\nb;c;2\n",
        "Survey of pipes, spring\nExported:,2024-01-31\n\nsource,target,weight\na,b,1.5\nb,c,2\n",
        "Ends,,Values\nleft,right,weight\na,b,1.5\nb,c,2\n",
        "Pipes\nleft;right;weight\na;b;1.5\nb;c;2\n",
        "The pipes in the plant\nleft right weight\na b 1.5\nb c 2\n",
        "weight,type,target,id,source\n1.5,x,b,0,a\n2,x,c,1,b\n",
        "\"\",\"V1\",\"V2\",\"weight\"\n\"1\",\"a\",\"b\",1.5\n\"2\",\"b\",\"c\",2\n",
        "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 1.5\n\"2\" \"b\" \"c\" 2\n",
        "Unnamed: 0,left,right,weight\n0,a,b,1.5\n1,b,c,2\n",
        ",,,\n,source,target,weight\n,a,b,1.5\n,b,c,2\n",
        "source,target,weight\na,b,1.5\n\u{feff}source,target,weight\nb,c,2\n",
        "```csv\nsource,target,weight\na,b,1.5\nb,c,2\n```\n",
        "| source | target | weight |\n|---|---|---|\n| a | b | 1.5 |\n| b | c | 2 |\n",
        "# source,target,weight\na,b,1.5\nb,c,2\n",
        "source target weight\na  b\t1,5 # a remark\nb c 2\n",
        "a b {'kind': 'x, y}', 'weight': 1.5}\nb c {'weight': np.float64(2.0), 'at': (1, 2)}\n",
        "a,b,{'weight': 1.5, 'old': {'weight': 9}}\nb,c,{\"weight\": 2, \"k\": 1}\n",
    ];
    assert_read(&resavings.map(|text| (text, "", "a-b:1.5 b-c:2")));
}

#[test]
fn headers_are_told_from_edges() {
    assert_read(&[
        ("left,right\n1,2\n2,3\n", "", "1-2 2-3"),
        ("gene,partner\nG1,G2\nG2,G3\nG3,G4\n", "", "G1-G2 G2-G3 G3-G4"),
        ("personA,personB\nann,bo\n", "", "ann-bo"),
        ("user1,user2\nuser3,user4\n", "", "user1-user2 user3-user4"),
        ("u v\nv w\n", "", "u-v v-w"),
        ("root 1\n1 2\nroot 3\n", "", "1-2 1-root 3-root"),
        ("a,b,NA\nc,d,1\n", "", "a-b c-d"),
        ("3 2\n1 2\n3 2\n", "header=yes", "1-2 2-3"),
        ("ann,bo\ncy,di\n", "header=yes", "cy-di"),
        ("source,target\ncy,di\n", "header=no", "cy-di source-target"),
        ("x,y,z\na,b,c\n", "source=z target=X directed", "c>a"),
        ("0,a,b\n1,b,c\n", "source=2 target=3", "a-b b-c"),
        ("node_2,node_1\n1,2\n", "directed", "2>1"),
        ("id,parent\n2,1\n3,1\n", "directed", "2>1 3>1"),
        ("id,label,paper,cites\n0,x,1,2\n", "directed", "1>2"),
        ("Exported,Monday\nnode_1,node_2\n1,2\n", "", "1-2"),
        ("0,1\na,b\nb,c\n", "", "a-b b-c"),
        (",0,1\n0,5,6\n1,6,7\n2,7,8\n", "", "5-6 6-7 7-8"),
        ("Some title\n1,2\n2,3\n", "", "1-2 2-3"),
        ("Links of 2024\n1 2\n2 3\n", "", "1-2 2-3"),
        ("Edge list\n\nsource target\n1 2\n", "", "1-2"),
    ]);
}

#[test]
fn ids_keep_what_looks_like_syntax() {
    assert_read(&[
        ("#rust,#go\n# a comment\n#go,c\n", "", "#go-#rust #go-c"),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "", "(0, 0)-(0, 1) (0, 1)-(1, 1)"),
        ("\"Weird\" Al\t5\" disk\nb\tc\n", "", "\"Weird\" Al-5\" disk b-c"),
        ("Lee, A;Kim, B\nKim, B;Roy, C\n", "", "Kim, B-Lee, A Kim, B-Roy, C"),
        ("1,2,x;y\n2,3,y;z\n", "", "1-2 2-3"),
        ("1 2 3\t4\n2 3 4\t5\n", "weights=3", "1-2:3 2-3:4"),
        ("a b 0,5\nb c 1,5\n", "weights=3", "a-b:0.5 b-c:1.5"),
        ("a,b c,d\n", "separator=space", "a,b-c,d"),
        ("source,target\n'=1+1,'tis\n", "", "'tis-=1+1"),
    ]);
}

#[test]
fn each_format_is_told_from_its_content() {
    let graphml = "<g:graphml><key id='w' for='edge' attr.name='Cost'/><graph edgedefault='directed'>\
        <edge source='a&amp;' target='b'><data key='w'><![CDATA[2]]>.&#53;</data></edge>\
        <node id='b'><graph><node id='c'/></graph></node></graph></g:graphml>";
    assert_read(&[
        ("1: 2 3\n2: 3\n4:\n", "format=adjlist", "1-2 1-3 2-3 4"),
        ("a,b,c\nb,,\nd,,\n", "format=adjlist", "a-b a-c d"),
        ("% sym positive\n1 2\n2 3 4\n", "directed", "1>2:1 2>1:1 2>3:4 3>2:4"),
        ("% sym unweighted\n1 2 1 99\n", "", "1-2"),
        (
            "%%MatrixMarket matrix coordinate integer general\n2 3 1\n1 1 7\n",
            "",
            "L1-R1:7 L2 R2 R3",
        ),
        (
            "%%matrixmarket MATRIX coordinate real symmetric\n% 3 3 2\n2 1 5\n3 1 6\n",
            "",
            "1-2:5 1-3:6",
        ),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 5\n2 1 5\n", "", "1-2:5"),
        (
            "*Network n\n*vertices 3\n1 a\n2 b\n3 \"c d\"\n*arcslist\n1 2 3\n*Edges\n2 3 c Red\n",
            "directed",
            "a>b a>c d b>c d c d>b",
        ),
        ("*Vertices 2\n1 a\n*Matrix\n0 3\n0 0\n*Partition p\n*Vertices 2\n1\n1\n", "", "1-2:3"),
        (
            "graph [ edge [ source 1 target 2 ] node [ id 1 label \"&#233;\" ] # x\n node [ id 2 label \"b\" ] ]",
            "",
            "b-é",
        ),
        (graphml, "format=graphml weights=cost weight_kind=strength directed", "a&>b:2.5 c"),
    ]);
}

#[test]
fn faults_are_refused_with_their_line_and_a_way_out() {
    let market = |rest: &str| format!("%%MatrixMarket matrix coordinate pattern general\n{rest}");
    for (text, flags, facts) in [
        ("source,target,weight\na,b,1,5\nb,c,2,5\n", "", "line 2|4 fields where line 1 has 3"),
        ("source;target;weight\na;b;1,234\n", "", "line 2|thousands"),
        ("source;target;weight\na;b;0,5\nb;c;1.234\n", "", "line 3|thousands"),
        ("source,target,weight\ra,b,\r", "", "line 2|empty|--weights none"),
        ("source,target,weight,Weight\na,b,1,2\n", "", "3, 4|--weights"),
        ("source,target\n\"a,b\nc,\"d\"\n", "", "line 2|quote"),
        ("a b\nNew York c\nc d\n", "", "line 2|quotes"),
        ("New York a {}\nOld York a {}\n", "", "line 1|quotes"),
        ("1,2\n2,3\n3;4\n", "", "line 3|1 field"),
        ("1,\n1,2\n2,3\n", "", "line 1|target is empty"),
        ("a -> b\n", "", "--target 3"),
        ("a,b\nb,c\n", "weights=cost", "--weights cost|--header yes"),
        ("x,y\n1,2\n", "weights=3", "--weights 3|x, y"),
        ("a b {'w': 1}\n", "weights=cost", "no edge has"),
        (",a,b\na,0,1\nb,1,0\n", "", "adjacency matrix"),
        ("0 1 1\n1 0 0\n1 0 0\n", "", "adjacency matrix"),
        ("0 0 0 1 1 2 2 3 3\n1 2 3 2 4 5 6 7 8\n", "", "transposed"),
        ("1,2,3,4\n2,3,,,,\n3,4,1,\n", "", "--format adjlist"),
        ("#a,b\n#c,d\n", "", "no edges|2 lines|quotes"),
        ("a\0 \0b\0\n\0", "", "line 1|--encoding utf-16le"),
        ("<!DOCTYPE html>\n<p>Not found</p>\n", "", "web page"),
        ("{\"nodes\": []}", "", "JSON|links"),
        ("digraph g {\na -> b\n}\n", "", "DOT"),
        ("% sym dynamic\n1 2 -1 5\n", "", "--weights none"),
        ("% asym signed\n1 2 -1\n", "", "line 2|negative"),
        (&market("2 2 1\n0 1\n"), "", "line 3|from 1 to 2"),
        (&market("1 2\n"), "", "line 2|--format edgelist"),
        (&market("1000000000000 1000000000000 1\n1 2\n"), "", "line 2|limit of 1000000000"),
        ("*Vertices 1000000000000\n", "", "line 1|limit"),
        ("*Vertices 2\n*Edges\n1 3\n", "", "line 3|from 1 to 2"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]", "", "line 3|\"2\""),
        ("graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]", "", "line 3|second node"),
        ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ]", "", "cut short"),
        ("<graphml><graph><edge source='a' target='b'/>", "", "cut short"),
        (
            "<graphml><graph><edge source='a' target='b'/></graph></graphml>",
            "weights=w",
            "--weights w",
        ),
        ("<?xml version='1.0'?>\n<gexf/>", "", "line 2|gexf"),
        (&"graph [ ".repeat(1000), "", "limit of 256"),
        (&"<graphml>".repeat(1000), "", "limit of 256"),
        (&"1,".repeat(limits::MAX_FIELDS + 1), "separator=comma", "fields than the limit"),
    ] {
        assert_refused(graph(text, flags), facts);
    }
}

#[test]
fn what_may_be_misread_gets_a_notice() {
    for (text, facts) in [
        ("person,friend\nann,bo\n", "line 1|--header yes"),
        ("a,b\n#c,d\nb,e\n", "1 line|line 2|quotes"),
        ("0,5,6\n1,6,7\n2,7,8\n3,5,8\n", "--source 2 --target 3"),
        ("5 4\n1 2\n2 3\n3 4\n4 5\n", "count the nodes and edges"),
        ("1,2\n2,3\n3,4\n4,5\nTotal,14\n", "totals"),
        ("1,2\n2,3\n3,4\n4,5\n5,NA\n", "1 node: NA"),
        ("A1,A2\nB1,B2\n", "line 1|--header no"),
        ("0,1\n1,2\n2,3\n", "line 1|--header yes"),
        ("1.5,2.5\n", "ids are text"),
        ("Zoe\u{308},b\nb,zoë\n", "look alike"),
        ("% sym unweighted\n% 9 3 3\n1 2\n", "9 rows|cut short"),
    ] {
        assert_says(&worded(&graph(text, "").unwrap().notices), facts);
    }
}

#[test]
fn an_edge_has_the_earliest_of_its_times() {
    let text = "from,to,when\nc,b,1970-01-02\na,b,1970-01-01 01:00:30\nb,a,1970-01-01T02:00+02:00\na,a,-5\n";
    assert_eq!(graph(text, "time=when").unwrap().times.unwrap(), [0.0, 86_400.0]);
    assert_eq!(graph(text, "time=3 directed").unwrap().times.unwrap(), [3630.0, 0.0, 86_400.0]);
    assert_refused(graph("a,b,01/02/2024\n", "time=3"), "line 1|2024-01-31");
}

#[test]
fn threads_change_neither_the_graph_nor_the_first_fault() {
    let id = |node: usize| {
        if node.is_multiple_of(3) { format!("n{node}") } else { (node * 997).to_string() }
    };
    let rows = (0..60_000)
        .map(|row| format!("{} {} {}\r\n", id(row % 5000), id(row * row % 4999), row % 7));
    let text: String = rows.collect();
    let faulty = format!("{text}x\n{text}y\n");
    let read = |threads| {
        with_threads(threads, || {
            assert_refused(graph(&faulty, ""), "line 60001");
            graph(&text, "weights=3").unwrap().graph
        })
    };
    let single = read(1).unwrap();
    assert_eq!(single.node_count(), 5000);
    assert!(single == read(2).unwrap() && single == read(7).unwrap());
}

#[test]
fn threads_do_not_cut_quoted_ids() {
    // With line breaks in the ids, nearly every line end lies inside quotes.
    for inside in [",", "\n1,2\n3,4\n5,6\n"] {
        let (mut text, mut builder) = ("source,target\n".to_owned(), GraphBuilder::default());
        for row in 0..60_000 {
            let [source, target] = [row % 500, row % 499].map(|node| format!("n{inside}{node}"));
            text += &format!("\"{source}\",\"{target}\"\n");
            builder.add_edge(&source, &target);
        }
        let expected = builder.build().unwrap().graph;
        for threads in [1, 2, 7] {
            assert!(with_threads(threads, || graph(&text, "").unwrap().graph).unwrap() == expected);
        }
    }
}

#[test]
fn a_large_file_of_numbers_equals_its_edges_added_one_by_one() {
    let id = |row: usize| match row % 1000 {
        0 => format!("0{row}"),
        _ => (row * row % 10_usize.pow(1 + row as u32 % 10)).to_string(),
    };
    let (mut text, mut builder) = (String::new(), GraphBuilder::default());
    for row in 1..120_000 {
        let (source, target) = (id(row), id(3 * row + 1));
        text += &format!("{source},{target}{}", ["\n", "\r\n", "\n", " \n", "\r"][row % 5]);
        builder.add_edge(&source, &target);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    assert!(read_graph(&file, &options("")).unwrap().graph == builder.build().unwrap().graph);
}

#[test]
fn pairs_keep_their_order_and_must_be_nodes() {
    let (file, ids) =
        (tempfile::NamedTempFile::new().unwrap(), NodeIds::new(["a", "b", "c", "#d"]).unwrap());
    std::fs::write(&file, "c a\na b\nc a\n").unwrap();
    assert_eq!(read_pairs(&file, &ids, Default::default()).unwrap(), [[2, 0], [0, 1], [2, 0]]);
    std::fs::write(&file, "source,target\n#d,a\nsource,target\na,b\n").unwrap();
    assert_eq!(read_pairs(&file, &ids, Default::default()).unwrap(), [[3, 0], [0, 1]]);
    std::fs::write(&file, "source,target\na,z\n").unwrap();
    assert_refused(read_pairs(&file, &ids, Default::default()), "line 2|\"z\"");
}
