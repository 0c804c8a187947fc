"""The names that Ruby and its standard library provide."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Constants that belong to Ruby even where a project reopens them.
CORE = words("""
    Array BasicObject Binding Class Comparable Complex Data Date DateTime Dir Encoding Enumerable
    Enumerator Exception FalseClass Fiber File Float Hash IO Integer Kernel Marshal MatchData Math
    Method Module Mutex NilClass Numeric Object Pathname Proc Process Random Range Rational Regexp
    RuntimeError Set StandardError String StringIO Struct Symbol Thread Time TrueClass
""")

#: What every object answers to.
OBJECT_METHODS = words("""
    Array Complex Float Hash Integer Rational String __callee__ __dir__ __id__ __method__ __send__
    abort at_exit autoload binding block_given? caller caller_locations catch class clone
    define_singleton_method display dup enum_for eql? equal? eval exec exit exit! extend fail fork
    format freeze frozen? gem gets hash initialize initialize_copy inspect instance_eval
    instance_exec instance_of? instance_variable_defined? instance_variable_get
    instance_variable_set instance_variables is_a? itself kind_of? lambda load loop method
    method_missing methods nil? object_id open p pp print printf proc public_method public_methods
    public_send puts raise rand require require_relative respond_to? respond_to_missing? send
    singleton_class sleep spawn sprintf srand system tap then throw to_enum to_s trap warn
    yield_self
""")

#: What every class and module answers to as well.
MODULE_METHODS = words("""
    alias_method allocate ancestors attr attr_accessor attr_reader attr_writer class_eval class_exec
    class_variable_get class_variable_set const_defined? const_get const_missing const_set constants
    define_method deprecate_constant extended include include? included inherited instance_method
    instance_methods method_defined? module_eval module_function name prepend prepended private
    private_class_method private_constant protected public public_class_method refine remove_const
    remove_method subclasses superclass undef_method using
""")

STANDARD_FEATURES = words("""
    English base64 benchmark bigdecimal cgi coverage csv date delegate digest drb erb etc fcntl
    fiber fiddle fileutils find forwardable io ipaddr irb json logger monitor net objspace observer
    open-uri open3 openssl optparse ostruct pathname pp prettyprint pstore psych pty rbconfig
    readline resolv ripper rubygems securerandom set shellwords singleton socket stringio strscan
    tempfile thread time timeout tmpdir tsort uri weakref yaml zlib
""")

#: What Ruby's standard library, Active Support and test frameworks add to every object.
ADDED_TO_OBJECT = words("""
    acts_like? as_json blank? class_attribute class_variables debugger deep_dup delegate descendants
    duplicable? html_safe? in? instance_values local_variables presence presence_in present?
    pretty_inspect private_methods protected_methods putc readline readlines
    remove_instance_variable select set_trace_func should should_not should_receive singleton_method
    singleton_methods stub stubs expects test to_json to_param to_query to_yaml try try! with
    with_options
""")

#: What `Enumerable`, `Comparable`, `Struct`, `Exception` and Active Record give to their heirs.
OFTEN_INHERITED = words("""
    all all? any? attributes backtrace between? cause count create delete destroy each empty? errors
    find first id include? keys last length map max message min new_record? persisted? reject reload
    save save! size sort sum to_a to_h update update! valid? values
""")
