// OpenVINO ignores the bounds of a clip if they are tensors.
{
    (%0) = "pd_op.data" () {dtype:float32,name:"x",place:Place(cpu),shape:[2,8]} : () -> tensor<2x8xf32>
    (%1) = "builtin.parameter" () {parameter_name:"w",persistable:[true]} : () -> tensor<8x8xf32>
    (%2) = "pd_op.matmul" (%0, %1) {transpose_x:false,transpose_y:false} : (tensor<2x8xf32>, tensor<8x8xf32>) -> tensor<2x8xf32>
    (%3) = "pd_op.tanh" (%2) {} : (tensor<2x8xf32>) -> tensor<2x8xf32>
    (%4) = "pd_op.full_int_array" () {dtype:int64,place:Place(cpu),value:[]} : () -> tensor<0xi64>
    (%5) = "pd_op.mean" (%3, %4) {keepdim:false} : (tensor<2x8xf32>, tensor<0xi64>) -> tensor<f32>
    (%6) = "pd_op.max" (%3, %4) {keepdim:false} : (tensor<2x8xf32>, tensor<0xi64>) -> tensor<f32>
    (%7) = "pd_op.clip" (%3, %5, %6) {} : (tensor<2x8xf32>, tensor<f32>, tensor<f32>) -> tensor<2x8xf32>
    (%8) = "pd_op.matmul" (%7, %1) {transpose_x:false,transpose_y:false} : (tensor<2x8xf32>, tensor<8x8xf32>) -> tensor<2x8xf32>
    (%9) = "pd_op.sigmoid" (%8) {} : (tensor<2x8xf32>) -> tensor<2x8xf32>
    (%10) = "pd_op.fetch" (%9) {col:0,name:"y"} : (tensor<2x8xf32>) -> tensor<2x8xf32>
}
