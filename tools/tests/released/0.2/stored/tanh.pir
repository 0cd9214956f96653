pir exact 1 release 3.3
{
    (%0) = "builtin.parameter" () {parameter_name:"linear_0.w_0",persistable:[true],stop_gradient:[false]} : () -> tensor<4x2xf32>
    (%1) = "builtin.parameter" () {parameter_name:"linear_0.b_0",persistable:[true],stop_gradient:[false]} : () -> tensor<2xf32>
    (%2) = "pd_op.feed" () {col:(Int32)0,name:"x",persistable:[false],stop_gradient:[false]} : () -> tensor<-1x4xf32>
    (%3) = "pd_op.matmul" (%2, %0) {persistable:[false],stop_gradient:[false],transpose_x:false,transpose_y:false} : (tensor<-1x4xf32>, tensor<4x2xf32>) -> tensor<-1x2xf32>
    (%4) = "pd_op.add" (%3, %1) {persistable:[false],stop_gradient:[false]} : (tensor<-1x2xf32>, tensor<2xf32>) -> tensor<-1x2xf32>
    (%5) = "pd_op.tanh" (%4) {persistable:[false],stop_gradient:[false]} : (tensor<-1x2xf32>) -> tensor<-1x2xf32>
    (%6) = "pd_op.full" () {dtype:(pd_op.DataType)float32,place:(pd_op.Place)Place(cpu),shape:(pd_op.IntArray)[1],stop_gradient:[true],value:(Float)1} : () -> tensor<1xf32>
    (%7) = "pd_op.scale" (%5, %6) {bias:(Float)0,bias_after_scale:true,persistable:[false],stop_gradient:[false]} : (tensor<-1x2xf32>, tensor<1xf32>) -> tensor<-1x2xf32>
    (%8) = "pd_op.fetch" (%7) {col:(Int32)0,name:"save_infer_model/scale_0.tmp_0"} : (tensor<-1x2xf32>) -> tensor<-1x2xf32>
}
