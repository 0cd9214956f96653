pir exact 1 release 3.3
{
    (%0) = "pd_op.data" () {dtype:(pd_op.DataType)float32,name:"x",place:(pd_op.Place)Place(undefined:0),shape:(pd_op.IntArray)[2],stop_gradient:[false]} : () -> tensor<2xf32>
    (%1) = "pd_op.full" () {dtype:(pd_op.DataType)int64,persistable:[false],place:(pd_op.Place)Place(undefined:0),shape:(pd_op.IntArray)[1],stop_gradient:[false],value:(Float)0} : () -> tensor<1xi64>
    (%2) = "pd_op.full" () {dtype:(pd_op.DataType)float32,place:(pd_op.Place)Place(cpu),shape:(pd_op.IntArray)[1],stop_gradient:[true],value:(Float)1} : () -> tensor<1xf32>
    (%3) = "pd_op.scale" (%0, %2) {bias:(Float)1,bias_after_scale:true,persistable:[false],stop_gradient:[false]} : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
    (%4) = "pd_op.full" () {dtype:(pd_op.DataType)int64,persistable:[false],place:(pd_op.Place)Place(undefined:0),shape:(pd_op.IntArray)[],stop_gradient:[false],value:(Float)3} : () -> tensor<i64>
    (%5) = "pd_op.less_than" (%1, %4) {persistable:[false],stop_gradient:[false]} : (tensor<1xi64>, tensor<i64>) -> tensor<1xb>
    (%6, %7) = "pd_op.while" (%5, %1, %3) {persistable:[false,false],stop_gradient:[false,false]} : (tensor<1xb>, tensor<1xi64>, tensor<2xf32>) -> tensor<1xi64>, tensor<2xf32> {
        ^%arg_0 {} : tensor<1xi64>
        ^%arg_1 {} : tensor<2xf32>
        (%8) = "pd_op.full" () {dtype:(pd_op.DataType)float32,place:(pd_op.Place)Place(cpu),shape:(pd_op.IntArray)[1],stop_gradient:[true],value:(Float)1} : () -> tensor<1xf32>
        (%9) = "pd_op.scale" (%arg_0, %8) {bias:(Float)1,bias_after_scale:true} : (tensor<1xi64>, tensor<1xf32>) -> tensor<1xi64>
        (%10) = "pd_op.multiply" (%arg_1, %arg_1) {} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
        (%11) = "pd_op.full" () {dtype:(pd_op.DataType)int64,place:(pd_op.Place)Place(undefined:0),shape:(pd_op.IntArray)[],value:(Float)3} : () -> tensor<i64>
        (%12) = "pd_op.less_than" (%9, %11) {} : (tensor<1xi64>, tensor<i64>) -> tensor<1xb>
        (%13) = "pd_op.assign_out_" (%9, %arg_0) {} : (tensor<1xi64>, tensor<1xi64>) -> tensor<1xi64>
        (%14) = "pd_op.assign_out_" (%10, %arg_1) {} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
        (%15) = "pd_op.assign_out_" (%12, %5) {} : (tensor<1xb>, tensor<1xb>) -> tensor<1xb>
        () = "cf.yield" (%15, %13, %14) {} : (tensor<1xb>, tensor<1xi64>, tensor<2xf32>) ->
    }
    (%16) = "pd_op.full" () {dtype:(pd_op.DataType)float32,place:(pd_op.Place)Place(cpu),shape:(pd_op.IntArray)[1],stop_gradient:[true],value:(Float)1} : () -> tensor<1xf32>
    (%17) = "pd_op.scale" (%7, %16) {bias:(Float)0,bias_after_scale:true,persistable:[false],stop_gradient:[false]} : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
    (%18) = "pd_op.fetch" (%17) {col:(Int32)0,name:"save_infer_model/scale_0.tmp_2"} : (tensor<2xf32>) -> tensor<2xf32>
}
